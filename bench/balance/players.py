"""Simulated players of Rhythm Smasher."""

from collections.abc import Callable
from random import Random

from fliperama.games.smasher import rules

Player = Callable[[rules.State, Random], list[tuple[int, int]]]
"""A simulated player's presses, as (ms, key)."""
RELEASE_SPREAD = 1.5
"""Letting go is assumed to be this much less exact than pressing."""


def reader(
    state: rules.State, dice: Random, *, spread_ms: float, forgets: float
) -> list[tuple[int, int]]:
    chart, moves = state.chart, []
    notes = [(ms, rules.LANE_KEYS[lane]) for ms, lane in state.notes]
    attacks = [(ms, rules.DEFEND) for ms, _ in chart.attacks]
    lengths_ms = dict(chart.holds) | {len(notes) + n: ms for n, ms in chart.guards}
    remembered = [each for each in enumerate(notes + attacks) if dice.random() >= forgets]
    for index, (ms, key) in remembered:
        moves.append((ms + round(dice.gauss(0, spread_ms)), key))
        if index in lengths_ms:
            end_ms = ms + lengths_ms[index] + round(dice.gauss(0, RELEASE_SPREAD * spread_ms))
            moves.append((end_ms, rules.RELEASE + key))
    return moves


def masher(state: rules.State, dice: Random) -> list[tuple[int, int]]:
    """Fifteen presses a second, evenly spaced and on the lanes only: the best way to mash.

    It never lets go, so it drops a hold only by pressing its key again.
    """
    count, lanes = state.chart.length_ms * 15 // 1000, state.chart.lanes
    return [(n * 1000 // 15, rules.LANE_KEYS[dice.randrange(lanes)]) for n in range(count)]


def chord_masher(state: rules.State, dice: Random) -> list[tuple[int, int]]:
    """Keeps the rhythm, but presses every lane on every note, and parries each attack."""
    moments = {ms + round(dice.gauss(0, 20)) for ms in dict(state.notes)}
    parries = [(ms, rules.DEFEND) for ms, _ in state.chart.attacks]
    return [(ms, key) for ms in moments for key in rules.LANE_KEYS[: state.chart.lanes]] + parries
