"""The AI: it presses near each eclipse, and gives the same answer whenever it is asked."""

from random import Random

from eclipse.rules import State
from fliperama.contracts.game import Input

SPREAD_MS = {"easy": 350, "hard": 90}


def plan(state: State, seat: int, level: str) -> list[Input]:
    coming, spread = state.eclipses[len(state.scores[seat]) :], SPREAD_MS[level]
    return [Input(seat, ms + Random(2 * ms + seat).randint(-spread, spread), 0) for ms in coming]
