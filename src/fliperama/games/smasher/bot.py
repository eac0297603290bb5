"""The Smasher AI: it presses each key a little early or late, and now and then not at all.

It never lets a key go, so it completes each hold whose note it hits.
"""

from functools import lru_cache
from random import Random

from fliperama.contracts.game import Input
from fliperama.games.smasher.rules import DEFEND, LANE_KEYS, PLAYING, State

SKILLS = {"easy": (55, 0.02), "medium": (36, 0.008), "hard": (22, 0.003)}
"""The standard deviation of its timing in ms, and the share of notes that it forgets."""
NOTES_AHEAD = 6
ERROR_TABLE_SIZE = 1_021
"""The size of the table of timing errors.

A press's time picks its error, so plans are repeatable.
"""


def plan(state: State, seat: int, level: str) -> list[Input]:
    run = state.runs[seat]
    if run.fate != PLAYING:
        return []
    coming = range(run.note, min(run.note + NOTES_AHEAD, len(state.notes)))
    targets = [
        (state.notes[n].ms, LANE_KEYS[state.notes[n].lane]) for n in coming if n not in run.ahead
    ]
    targets += [(ms, DEFEND) for ms, _ in state.chart.attacks[run.attack : run.attack + 1]]
    # The first lanes depend on the match's seed, so seeding with them varies the bot's mistakes.
    errors = _errors(level, seat, tuple((note.ms, note.lane) for note in state.notes[:8]))
    moves = [
        (ms + e, key)
        for ms, key in targets
        if (e := errors[(ms + key) % ERROR_TABLE_SIZE]) is not None
    ]
    return [Input(seat, time, key) for time, key in sorted(moves)]


@lru_cache(maxsize=1024)
def _errors(level: str, seat: int, opening: tuple[tuple[int, int], ...]) -> list[int | None]:
    (spread_ms, miss_chance), rng = SKILLS[level], Random(f"{seat}{opening}")
    return [
        None if rng.random() < miss_chance else round(rng.gauss(0, spread_ms))
        for _ in range(ERROR_TABLE_SIZE)
    ]
