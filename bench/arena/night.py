"""Holds one night on a new arcade, and gathers what was observed and what the arcade recorded."""

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bench.arena import absences
from bench.arena.absences import Absence
from bench.guests import generator, servers
from bench.guests.generator import Crowd
from bench.guests.observations import Json, Observations, moment
from bench.guests.servers import ServerShape
from bench.guests.skills import Skills
from fliperama.contracts.tournaments.settings import OVERTIME_S
from tools.harness.arcade import Visitor

SCRIPT = Path(__file__).with_name("load") / "main.js"
PATIENCE_S = 10
"""How long the GM waits for those who are late in joining, and for an overdue podium."""


@dataclass(frozen=True)
class Plan:
    people: int
    phones: int
    """How many of the people are real browsers."""
    join_s: float
    minutes: int
    """An arena's length. Any other format is cut short after as long."""
    options: dict[str, int]
    skills: Skills
    match_s: float
    """The longest that a match is expected to take."""
    overtime_s: float = OVERTIME_S
    """How long after the bell the run waits for the last matches."""
    format: str = "arena"

    @property
    def is_arena(self) -> bool:
        return self.format == "arena"

    @property
    def absences(self) -> list[Absence]:
        """A bracket has no rests, and no way back in after a forfeit, so it has no absences."""
        simulated, play_s = self.people - self.phones, 60 * self.minutes
        return absences.choose(self.people, simulated, play_s, self.match_s) * self.is_arena


@dataclass(frozen=True)
class Night:
    plan: Plan
    seen: Observations
    record: Json
    """The night as the API has it."""
    item: Json
    """Its one tournament, likewise."""
    log: list[str]

    @property
    def started_at(self) -> float:
        """When the GM pressed Start."""
        return min(at for load in self.seen.loads for _, at in load.noted("start"))

    @property
    def bell_at(self) -> float:
        return min(
            moment(self.item["started_at"]) + 60_000 * self.plan.minutes, self.seen.stopped_at
        )

    def visitors_by_entrant(self) -> dict[int, str]:
        """An entrant whose name no page showed goes by that name."""
        visitors = {name: visitor for visitor, name in self.seen.names().items()}
        names = {who["id"]: who["player"]["display_name"] for who in self.item["entrants"]}
        return {entrant_id: visitors.get(name, name) for entrant_id, name in names.items()}


def hold(plan: Plan, shape: ServerShape) -> Night:
    play_s = 60 * plan.minutes
    with servers.running(shape) as server:
        host = server.log_in_host()
        code = _open_night(host, plan)
        crowd = Crowd(
            *(SCRIPT, [f"/n/{code}/"], plan.people, plan.phones, plan.skills),
            join_s=plan.join_s,
            patience_s=PATIENCE_S,
            length_s=plan.join_s + play_s + plan.overtime_s + PATIENCE_S,
            more_orders={
                "playMs": 1000 * play_s,
                "isCutShort": not plan.is_arena,
                "absences": msgspec.to_builtins(plan.absences),
            },
        )
        visit = generator.visit(server, host, crowd)
        record = server.read_api(f"nights/{code}")
        if not (item_code := record["items"][0]["tournament"]):
            raise RuntimeError(f"The night never started: {visit.seen.errors} {visit.log}")
        item = server.read_api(f"tournaments/{item_code}")
    return Night(plan, visit.seen, record, item, visit.log)


def _open_night(host: Visitor, plan: Plan) -> str:
    """Returns its code."""
    item = {
        "name": "Pong",
        "game": "pong",
        "options": plan.options,
        "format": plan.format,
        "minutes": plan.minutes,
    }
    night = {"name": "Friday night", "items": [item]}
    page = host.post("/accounts/tokens/", name="Benchmark", password=servers.HOST_PASSWORD)
    (token,) = re.findall(r'id="secret" value="([^"]+)"', page.text)
    reply = host.http.post(
        "/api/v1/nights", json=night, headers={"Authorization": f"Bearer {token}"}
    )
    assert reply.is_success, reply.text
    return str(reply.json()["code"])
