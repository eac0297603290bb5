"""Moons pass one by one. A seat's first press in each pass scores by how near the eclipse it is."""

from collections.abc import Sequence

from msgspec import Struct

from fliperama.contracts.game import Decision, Input, Setup

PASS_MS = 3500
UNPRESSED = -1


class State(Struct, frozen=True):
    eclipses: tuple[int, ...]
    """When each moon covers the sun."""
    presses: tuple[tuple[int, ...], ...]
    """The time of each press, by seat and then by moon."""
    scores: tuple[tuple[int, ...], ...]
    """Each seat's points for each moon that has passed."""


def start(setup: Setup, seed: int) -> State:
    eclipses = []
    for moon in range(setup.options["moons"]):
        seed = seed * 48271 % 2147483647
        eclipses.append(moon * PASS_MS + 1400 + seed % 1200)
    return State(tuple(eclipses), ((UNPRESSED,) * len(eclipses),) * 2, ((), ()))


def advance(
    state: State, inputs: Sequence[Input], frontiers: Sequence[int]
) -> tuple[State, list[Decision]]:
    presses, scores = list(map(list, state.presses)), list(map(list, state.scores))
    for press in inputs:
        moon = press.time // PASS_MS
        if moon < len(state.eclipses) and presses[press.seat][moon] == UNPRESSED:
            presses[press.seat][moon] = press.time
    decisions = []
    for seat, frontier in enumerate(frontiers):
        for moon in range(len(scores[seat]), min(len(state.eclipses), frontier // PASS_MS)):
            scores[seat].append(points(presses[seat][moon], state.eclipses[moon]))
            decisions.append(Decision("score", seat, (moon + 1) * PASS_MS, scores[seat][moon]))
    return State(state.eclipses, tuple(map(tuple, presses)), tuple(map(tuple, scores))), decisions


def points(press: int, eclipse: int) -> int:
    return max(0, 100 - abs(press - eclipse) // 4)


def next_wake(state: State, seat: int) -> int | None:
    passed = len(state.scores[seat])
    return (passed + 1) * PASS_MS if passed < len(state.eclipses) else None


def ranks(state: State) -> tuple[int, ...] | None:
    if any(len(scores) < len(state.eclipses) for scores in state.scores):
        return None
    left, right = map(sum, state.scores)
    return (2 if left < right else 1, 2 if right < left else 1)


def view(state: State) -> State:
    return state


def figures(state: State) -> tuple[dict[str, int], ...]:
    return tuple({"points": sum(scores)} for scores in state.scores)
