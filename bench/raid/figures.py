"""Compares what the phones and the screen saw with the server's replay."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from fliperama.contracts.game import Setup
from fliperama.contracts.raid_rules import ROOM
from fliperama.contracts.replay import Replay
from fliperama.games.smasher import rules
from fliperama.games.smasher.raid import run
from fliperama.games.smasher.raid.material import RaidMaterial

PRESS_KINDS = {"great", "good", "ok", "stray", "parry"}
Judgement = tuple[int, str, int]


class PhoneLog(Struct, rename="camel"):
    seat: int
    decisions: list[Judgement]
    written_at: dict[str, float]
    clock_errors_ms: list[float]
    bytes_per_second: float


class RoomLog(Struct, rename="camel"):
    phones: list[PhoneLog]
    frames_at: dict[int, float]


def taken_back(log: RoomLog, replay: Replay) -> int:
    """Presses whose grade on the phone is not the server's, those that it never got included."""
    judged = _judged_by_server(replay)
    shown = ((phone.seat, Counter(_presses(phone))) for phone in log.phones)
    return sum((presses - judged[seat]).total() for seat, presses in shown)


def count_presses(log: RoomLog) -> int:
    return sum(len(_presses(phone)) for phone in log.phones)


def screen_delays_ms(log: RoomLog, replay: Replay) -> Iterator[float]:
    """From each press being written to the server, to the screen having the next frame."""
    written = {phone.seat: phone.written_at for phone in log.phones}
    waiting: list[float] = []
    for move in replay.inputs:
        if move.seat == ROOM:
            yield from (log.frames_at[move.time] - written_ms for written_ms in waiting)
            waiting = []
        elif 0 <= move.value <= rules.DEFEND:
            waiting.append(written[move.seat][f"{move.time},{move.value}"])


def _presses(phone: PhoneLog) -> list[Judgement]:
    return [judgement for judgement in phone.decisions if judgement[1] in PRESS_KINDS]


def _judged_by_server(replay: Replay) -> defaultdict[int, Counter[Judgement]]:
    material = msgspec.convert(replay.setup.material, RaidMaterial)
    states = [
        rules.start(Setup("", {}, (0,), chart.as_material()), replay.seed)
        for chart in material.charts
    ]
    runs: defaultdict[int, run.Run] = defaultdict(run.Run)
    judged: defaultdict[int, Counter[Judgement]] = defaultdict(Counter)
    for move in (move for move in replay.inputs if move.seat != ROOM):
        decisions = run.take(runs[move.seat], states, material.down_ms, move.time, move.value)
        judged[move.seat].update((each.time, each.kind, each.value) for each in decisions)
    return judged
