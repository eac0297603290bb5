"""Holds one evening on a new arcade, and gathers what was observed."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import linear_regression
from typing import Any

from bench.guests import generator, servers
from bench.guests.generator import Crowd
from bench.guests.observations import Observations
from bench.guests.servers import ServerShape
from bench.guests.skills import HASTY
from fliperama.contracts.tournaments.settings import MAX_ENTRANTS
from tools.harness.arcade import Visitor

SCRIPT = Path(__file__).with_suffix(".js")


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
        host = server.log_in_host()
        paths = _open_tournaments(host, plan) if plan.format else [host.open_room("pong", "online")]
        crowd = Crowd(
            *(SCRIPT, paths, plan.guests, plan.phones, HASTY),
            *(plan.join_s, plan.patience_s, plan.length_s),
            chats=bool(plan.format),
            more_orders={"isOverload": plan.is_overload},
        )
        visit = generator.visit(server, host, crowd)
        records = {
            path: server.read_api(f"tournaments/{path.split('/')[2]}")
            for path in paths
            if plan.format
        }
    return Evening(plan, visit.seen, records, visit.cpu_samples, visit.peak_mb, visit.log)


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
