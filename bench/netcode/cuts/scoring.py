"""Counts the hits that a player saw and the stored replay denies, after their link was cut."""

from collections import Counter
from collections.abc import Mapping, Sequence

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Decision
from fliperama.contracts.replay import Replay

EXCUSED_TICKS = range(-30, 210)
"""Around a cut in online Pong: from the inputs then on their way, until the server has noticed."""


def score(
    replay: Replay, seat: int, saw: Mapping[int, str], shared_cuts_at: Sequence[float] = ()
) -> Counter[str]:
    """`shared_cuts_at` has the times of an online Pong match's cuts. Each may cost one point."""
    rules = find_game(replay.game).rules
    start = rules.start(replay.setup, replay.seed)
    decisions = rules.advance(start, replay.inputs, replay.frontiers)[1]
    counts = Counter(hits_shown=list(saw.values()).count("hit"))
    unspent = sorted(shared_cuts_at)
    for miss in _misses(decisions, seat):
        if saw.get(miss) in ("played", "miss"):
            continue
        excuse = next((at for at in unspent if round(miss - at) in EXCUSED_TICKS), None)
        if excuse is None:
            counts["taken_back"] += 1
        else:
            counts["online_pong_points"] += 1
            unspent.remove(excuse)
    return counts


def _misses(decisions: Sequence[Decision], seat: int) -> list[int]:
    """The index of each note that the seat missed, or the tick of each ball."""
    notes = [d.value for d in decisions if d.kind == "miss" and d.seat == seat]
    return notes + [d.time for d in decisions if d.kind == "point" and d.seat != seat]
