"""Lets the simulated guests and the real browsers loose on an arcade, and gathers what they saw."""

import json
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import msgspec

from bench.guests import phones, traffic
from bench.guests.observations import Observations
from bench.guests.phones import Phone, now_ms
from bench.guests.servers import Server
from bench.guests.skills import Skills
from tools.harness.arcade import Visitor

IDLE_S = 3
"""The server's idle CPU time is measured for this long before the first guest comes."""
SAMPLE_S = 0.5
GUESTS_PER_LINE_A_SECOND = 40
WARM_UP_PATHS = ["/games/pong/demo/", "/games/smasher/demo/", "/games/pong/", "/chat/", "/rooms/"]
SATURATED = 0.9
"""A run is void if the simulated guests' process was ever busier than this."""


@dataclass(frozen=True)
class Crowd:
    """Who comes, where to, and what they do there."""

    script: Path
    """The Node program that plays the evening."""
    paths: list[str]
    """The links that the guests are given."""
    guests: int
    phones: int
    """How many of the guests are real browsers."""
    skills: Skills
    join_s: float
    patience_s: float
    """How long the GM waits for guests who are late in joining."""
    length_s: float
    """With the joining. The script may end the evening sooner."""
    chats: bool = True
    more_orders: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Visit:
    seen: Observations
    cpu_samples: list[tuple[float, float]]
    """A moment, and the seconds of CPU time that the server had used by then."""
    peak_mb: float
    log: list[str]
    """What the server printed meanwhile."""


def visit(server: Server, host: Visitor, crowd: Crowd) -> Visit:
    # What happens only once would otherwise be charged to a small crowd.
    for path in [*crowd.paths, *WARM_UP_PATHS]:
        host.http.get(path).raise_for_status()
    server.forget_peak()
    logged = [len(log) for log in server.logs()]
    with phones.launched(server.url, crowd.phones, crowd.chats, crowd.skills) as browsers:
        seen, cpu_samples = _run(crowd.script, _orders(crowd, server, host), server, browsers)
        log = "".join(log[start:] for log, start in zip(server.logs(), logged, strict=True))
        return Visit(seen, cpu_samples, server.peak_mb(), log.splitlines())


def _orders(crowd: Crowd, server: Server, host: Visitor) -> dict[str, Any]:
    """What `load/plan.js` reads."""
    return {
        "url": server.url,
        "paths": crowd.paths,
        "hostCookies": dict(host.http.cookies),
        "guests": crowd.guests - crowd.phones,
        "phones": crowd.phones,
        "skills": msgspec.to_builtins(crowd.skills),
        "beginsAt": now_ms() + 1000 * IDLE_S,
        "joinMs": 1000 * crowd.join_s,
        "patienceMs": 1000 * crowd.patience_s,
        "lengthMs": 1000 * crowd.length_s,
        "linesPerSecond": crowd.guests / GUESTS_PER_LINE_A_SECOND if crowd.chats else 0,
        "isOverload": False,
        "pathPatterns": traffic.PATH_PATTERNS,
        "messagePattern": traffic.MESSAGE_PATTERN,
        **crowd.more_orders,
    }


def _run(
    script: Path, orders: dict[str, Any], server: Server, browsers: Sequence[Phone]
) -> tuple[Observations, list[tuple[float, float]]]:
    """Runs the simulated guests to their end, and meanwhile the browsers and the CPU's samples."""
    command = ["node", "--max-semi-space-size=32", str(script), json.dumps(orders)]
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
