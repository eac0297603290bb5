"""Holds one evening on a new arcade, and gathers what was observed."""

import json
import math
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import linear_regression
from tempfile import TemporaryFile
from typing import Any

import msgspec

from bench.crowd import phones, servers, traffic
from bench.crowd.observations import Observations
from bench.crowd.phones import Phone, now_ms
from bench.crowd.servers import Server, ServerShape
from fliperama.contracts.tournaments.settings import MAX_ENTRANTS
from tools.harness.arcade import Visitor

GENERATOR = Path(__file__).with_name("load") / "main.js"
IDLE_S = 3
"""The server's idle CPU time is measured for this long before the first guest comes."""
SAMPLE_S = 0.5
GUESTS_PER_LINE_A_SECOND = 40
WARM_UP_PATHS = ["/games/pong/demo/", "/games/smasher/demo/", "/games/pong/", "/chat/", "/rooms/"]


@dataclass(frozen=True)
class Plan:
    guests: int
    join_s: float
    length_s: float
    """With the joining. The evening ends sooner if its tournaments do."""
    format: str | None = "single"
    """With None, the guests come to watch in a room."""
    phones: int = 2
    """How many of the guests are real browsers."""
    patience_s: float = 5
    """How long the GM waits for guests who are late in joining."""
    no_show_s: int = 180
    is_overload: bool = False
    """If so, shedding is no error, and losers go home, so the load halves with each round."""


@dataclass(frozen=True)
class Evening:
    plan: Plan
    seen: Observations
    records: dict[str, dict[str, Any]]
    """Each tournament as the API has it, by the path of its page."""
    cpu_samples: list[tuple[float, float]]
    """A moment, and the seconds of CPU time that the server had used by then."""
    peak_mb: float
    log: list[str]

    @property
    def seconds(self) -> float:
        return (self.seen.stopped_at - self.seen.began_at) / 1000

    @property
    def idle_share(self) -> float:
        idle = [(at / 1000, used) for at, used in self.cpu_samples if at <= self.seen.began_at]
        return linear_regression(*zip(*idle, strict=True)).slope

    def cpu_s(self, seconds: float) -> float:
        """The server's CPU time in the evening's first seconds."""

        def used_by(moment: float) -> float:
            return min(self.cpu_samples, key=lambda sample: abs(sample[0] - moment))[1]

        return used_by(self.seen.began_at + 1000 * seconds) - used_by(self.seen.began_at)


def hold(plan: Plan, shape: ServerShape) -> Evening:
    with servers.running(shape) as server:
        host = _log_in_host(server)
        paths = _open_tournaments(host, plan) if plan.format else [host.open_room("pong", "online")]
        # What happens only once would otherwise be charged to the smaller crowd.
        for path in [*paths, *WARM_UP_PATHS]:
            host.http.get(path).raise_for_status()
        server.forget_peak()
        logged = [len(log) for log in server.logs()]
        with phones.launched(server.url, plan.phones, chats=bool(plan.format)) as browsers:
            orders = _orders(plan, server, host, paths)
            seen, cpu_samples = _play(orders, server, browsers)
            peak_mb = server.peak_mb()
            log = "".join(log[start:] for log, start in zip(server.logs(), logged, strict=True))
        records = {path: server.record_of(path) for path in paths if plan.format}
    return Evening(plan, seen, records, cpu_samples, peak_mb, log.splitlines())


def _log_in_host(server: Server) -> Visitor:
    host = Visitor(server)
    account = {"name": "Gabi", "new_password": "a benchmark's password"}
    reply = host.post(server.setup_path(), admits_guests="on", admits_signups="on", **account)
    assert reply.is_redirect, reply.text
    return host


def _open_tournaments(host: Visitor, plan: Plan) -> list[str]:
    """Returns their paths. Seeds go by the order of joining, so the first to come get the byes."""
    form = {
        "name": "Friday night",
        "game": "pong",
        "pong-points": 2,
        "pong-speed": 2,
        "format": plan.format,
        "best_of": 1,
        "entry": "open",
        "size": MAX_ENTRANTS,
        "seeding": "hand",
        "no_show_s": plan.no_show_s,
        "is_rated": "on",
    }
    count = math.ceil(plan.guests / MAX_ENTRANTS)
    return [host.post("/tournaments/new/", **form).headers["location"] for _ in range(count)]


def _orders(plan: Plan, server: Server, host: Visitor, paths: list[str]) -> dict[str, Any]:
    """What `load/plan.js` reads."""
    return {
        "url": server.url,
        "paths": paths,
        "hostCookies": dict(host.http.cookies),
        "guests": plan.guests - plan.phones,
        "phones": plan.phones,
        "beginsAt": now_ms() + 1000 * IDLE_S,
        "joinMs": 1000 * plan.join_s,
        "patienceMs": 1000 * plan.patience_s,
        "lengthMs": 1000 * plan.length_s,
        "linesPerSecond": plan.guests / GUESTS_PER_LINE_A_SECOND if plan.format else 0,
        "isOverload": plan.is_overload,
        "pathPatterns": traffic.PATH_PATTERNS,
        "messagePattern": traffic.MESSAGE_PATTERN,
    }


def _play(
    orders: dict[str, Any], server: Server, browsers: Sequence[Phone]
) -> tuple[Observations, list[tuple[float, float]]]:
    """Runs the simulated guests to their end, and meanwhile the browsers and the CPU's samples."""
    command = ["node", "--max-semi-space-size=32", str(GENERATOR), json.dumps(orders)]
    # The browsers come late, so that they get no bye and play at once.
    arrival = orders["beginsAt"] + 0.75 * orders["joinMs"]
    deadline = orders["beginsAt"] + orders["lengthMs"] + 30_000
    to_arrive, to_join, cpu_samples = list(browsers), list(browsers), []
    # In a session of their own, the guests do not share their CPU time with the browsers' driver.
    with (
        TemporaryFile() as output,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, bufsize=0, start_new_session=True
        ) as node,
    ):
        assert node.stdin is not None
        while node.poll() is None and now_ms() < deadline:
            cpu_samples.append((now_ms(), server.cpu_s()))
            if to_arrive and now_ms() > arrival:
                number = orders["guests"] + len(to_arrive) - 1
                to_arrive.pop().open(orders["paths"][number % len(orders["paths"])])
            if to_join and to_join[-1].has_joined:
                node.stdin.write(b"joined\n")
                to_join.pop()
            _wait(browsers)
        node.kill()
        if node.wait():
            raise RuntimeError("The simulated guests stopped before the end of the evening")
        cpu_samples.append((now_ms(), server.cpu_s()))
        output.seek(0)
        seen = msgspec.json.decode(output.read(), type=Observations)
    for phone in browsers:
        phone.add_to(seen)
    return seen, cpu_samples


def _wait(browsers: Sequence[Phone]) -> None:
    if browsers:  # Playwright delivers events only during its own calls.
        browsers[0].page.wait_for_timeout(1000 * SAMPLE_S)
    else:
        time.sleep(SAMPLE_S)
