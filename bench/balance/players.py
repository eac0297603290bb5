"""Simulated players of Rhythm Smasher."""

from collections.abc import Callable
from random import Random

from fliperama.games.smasher import rules

Player = Callable[[rules.State, Random], list[tuple[int, int]]]
"""A simulated player's presses, as (ms, key)."""


def reader(
    state: rules.State, dice: Random, *, spread_ms: float, forgets: float
) -> list[tuple[int, int]]:
    targets = [*state.notes, *((ms, rules.DEFEND) for ms, _ in state.chart.attacks)]
    remembered = [target for target in targets if dice.random() >= forgets]
    return [(ms + round(dice.gauss(0, spread_ms)), key) for ms, key in remembered]


def masher(state: rules.State, dice: Random) -> list[tuple[int, int]]:
    """Fifteen presses a second, evenly spaced and on the lanes only: the best way to mash."""
    return [(n * 1000 // 15, dice.randrange(3)) for n in range(state.chart.length_ms * 15 // 1000)]


def chord_masher(state: rules.State, dice: Random) -> list[tuple[int, int]]:
    """Keeps the rhythm, but presses every lane on every note, and parries each attack."""
    moments = {ms + round(dice.gauss(0, 20)) for ms in dict(state.notes)}
    parries = [(ms, rules.DEFEND) for ms, _ in state.chart.attacks]
    return [(ms, lane) for ms in moments for lane in range(3)] + parries
