"""Starts matches of each kind, has their players' links cut, and scores the replays."""

import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click
import msgspec

from bench.netcode.cuts.plan import plan_cuts
from bench.netcode.cuts.scoring import score
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.replay import read_replay
from fliperama.contracts.timelines import timeline_for
from tools.harness.arcade import Arcade, Visitor, start_online_match

ROUND_TRIPS_MS = (0, 50, 150, 250)
MAX_ROUND_S = 300
PONG: dict[str, object] = {"points": 3, "speed": 2}
SMASHER: dict[str, object] = {"difficulty": 2}


class Report(msgspec.Struct, rename="camel"):
    saw: dict[int, str]
    cut_at: list[float]


@dataclass(frozen=True)
class Seat:
    game: str
    is_solo: bool
    visitor: Visitor
    match_id: str
    number: int

    @property
    def kind(self) -> str:
        return f"{self.game}_{'alone' if self.is_solo else 'online'}"


def measure(folder: Path, rounds: int, seed: int) -> dict[str, Counter[str]]:
    """Returns the counts for each kind of match. A round has six players of each kind."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    dice = Random(seed)
    with Arcade(folder, module="bench.netcode.cuts.server") as arcade:
        for _ in range(rounds):
            seats = _start_matches(arcade)
            reports = list(zip(seats, _play(arcade, seats, dice), strict=True))
            for seat, report in reports:
                replay = read_replay(seat.visitor.replay(seat.match_id))[1]
                together = [r for other, r in reports if other.match_id == seat.match_id]
                shared = [at for r in together for at in r.cut_at if seat.kind == "pong_online"]
                counts[seat.kind].update(score(replay, seat.number, report.saw, shared))
                counts[seat.kind].update(cut_links=len(report.cut_at))
    return counts


def _start_matches(arcade: Arcade) -> list[Seat]:
    seats = []
    for _ in range(6):
        visitor = Visitor(arcade)
        against_the_ai = visitor.open_room("pong", "ai:hard", **PONG)
        seats.append(Seat("pong", True, visitor, visitor.match_in(against_the_ai), 0))
        alone = visitor.open_room("smasher", "solo", mode="attack", **SMASHER)
        seats.append(Seat("smasher", True, visitor, visitor.match_in(alone), 0))
    for game, options in [("pong", PONG), ("smasher", {"mode": "duel", **SMASHER})] * 3:
        host, guest = Visitor(arcade), Visitor(arcade)
        match_id = start_online_match(host, guest, game, **options)
        seats += [Seat(game, False, host, match_id, 0), Seat(game, False, guest, match_id, 1)]
    return sorted(seats, key=lambda seat: seat.kind)


def _play(arcade: Arcade, seats: list[Seat], dice: Random) -> list[Report]:
    orders = [
        {
            "game": seat.game,
            "matchId": seat.match_id,
            "seat": seat.number,
            "solo": seat.is_solo,
            "cookie": f"fliperama_login={seat.visitor.http.cookies['fliperama_login']}",
            "silenceMs": timeline_for(find_game(seat.game).timing).silence_ms,
            "roundTripMs": dice.choice(ROUND_TRIPS_MS),
            "cuts": plan_cuts(number, dice),
        }
        for number, seat in enumerate(seats)
    ]
    node = subprocess.run(
        ["node", Path(__file__).with_name("players.js")],
        input=msgspec.json.encode({"port": arcade.port, "orders": orders}),
        stdout=subprocess.PIPE,
        timeout=MAX_ROUND_S,
    )
    if node.returncode:
        raise click.ClickException("The players failed. Run scripts/test once to install `ws`.")
    return msgspec.json.decode(node.stdout, type=list[Report])
