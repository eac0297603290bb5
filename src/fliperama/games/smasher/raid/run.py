"""One player's own run in a raid: grades, combo and lives. `static/raid/run.js` is its twin.

It follows from that player's inputs alone. So a phone judges at once, with or without a link, and
nothing that the room does can change a grade.
"""

from bisect import bisect_left
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from fliperama.contracts.game import Decision, Input
from fliperama.games.smasher import rules
from fliperama.games.smasher.chart import LIVES

# An input is a lane, `rules.DEFEND`, `LEAVE` or one of these. Any other only moves time on.
ENTER_VALUES = range(20, 24)
"""The player comes in at the present, on the difficulty with that index."""
LATENESS_VALUES = range(800, 1_700)
"""How late the player's taps were in the tap-along, in ms, plus `ON_TIME`."""
ON_TIME = 1_000
ENTRY_MS = 1_000
"""Notes that come this soon after someone enters are left out, since they have not seen them."""


class Run(Struct, rename="camel"):
    difficulty: int = 0
    is_in: bool = False
    frontier: int = 0
    play: rules.PlayerState = rules.PlayerState()
    lives: int = LIVES
    safe_until: int = 0
    """After a fall, misses cost no life until then. The room may revive the player sooner."""
    falls: int = 0


def take(
    run: Run, states: Sequence[rules.State], down_ms: int, time: int, value: int
) -> list[Decision]:
    """Apply an input. `states` has each difficulty's first state under the ordinary rules."""
    run.frontier = time
    if value in ENTER_VALUES:
        _enter(run, states, time, min(value - ENTER_VALUES.start, len(states) - 1))
        return []
    if not run.is_in:
        return []
    run.is_in = value >= 0
    presses = [Input(0, time, value)] if 0 <= value <= rules.DEFEND else []
    state = replace(states[run.difficulty], runs=(run.play,))
    state, decisions = rules.advance(state, presses, [time])
    run.play = state.runs[0]
    happened = []
    for decision in decisions:
        happened.append(decision)
        if decision.kind == "miss" and decision.time >= run.safe_until:
            happened += _lose_life(run, down_ms, decision.time)
    return happened


def _enter(run: Run, states: Sequence[rules.State], time: int, difficulty: int) -> None:
    state, first_ms = states[difficulty], time + ENTRY_MS
    note, attack = (bisect_left(timed, (first_ms,)) for timed in (state.notes, state.chart.attacks))
    run.play = replace(run.play, note=note, ahead=(), attack=attack, combo=0)
    run.difficulty, run.is_in = difficulty, True


def _lose_life(run: Run, down_ms: int, time: int) -> list[Decision]:
    run.lives -= 1
    if run.lives:
        return []
    run.lives, run.safe_until, run.falls = LIVES, time + down_ms, run.falls + 1
    return [Decision("fall", 0, time, run.falls)]
