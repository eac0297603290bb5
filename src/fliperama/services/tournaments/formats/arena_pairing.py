"""Pairs an arena's free entrants by a minimum-cost matching.

A pair costs more the further apart the two are in the table, and the more lately they have met.
Leaving someone out costs more the longer they have waited.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from fliperama.services.tournaments.formats.layout import Pair

REMATCH_WAITS_S = (3, 20, 45)
"""How long two who have just met once, twice, or more times running wait for someone new."""
NEIGHBOURS = 12
"""Each entrant is offered only to so many on either side in the table, which bounds the work."""
RECENT_COSTS = (3000, 600, 300, 150)
"""For having met in the last match, the one before, and so on."""
RANK_COST = 1000
"""For the first and the last in the table."""
BOTTOM_COST = 10
"""For each of the two that is last in the table, so that leaders are not the ones left out."""
TEAMMATE_COST = 1500
WAIT_COST = 150
"""For each second that someone who is left out has waited."""
DELAY_COST = 60
"""For each second of waiting for a partner who is not yet free. It grows with the time waited."""
PAIR_GAIN = 100_000
"""More than any cost, so that as many as possible are paired."""


class Candidate(NamedTuple):
    id: int
    rank: float
    """From 0 for the leader to 1 for the last."""
    waited_s: float
    """Negative for someone who is still looking at their last result."""
    opponents: tuple[int, ...] = ()
    """The latest first."""
    team: int | None = None


def pair(candidates: Sequence[Candidate], has_alternatives: bool = True) -> list[Pair]:
    """Return the pairs of ids that are to play now, the better placed first.

    Those who will be free in a moment take part in the matching, so that a close opponent is worth
    a short wait. Without `has_alternatives` nobody else could come, so a rematch does not wait.
    """
    import rustworkx  # It takes a while to load, and most arcades never need it.

    order = sorted(candidates, key=lambda who: who.rank)
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(
        [
            (a, b, _gain(order[a], order[b]))
            for a, b in _neighbours(len(order))
            if not has_alternatives or rematch_delay_s(order[a], order[b]) <= 0
        ]
    )
    matched = sorted(map(sorted, rustworkx.max_weight_matching(graph, weight_fn=int)))
    pairs = ((order[a], order[b]) for a, b in matched)
    return [(one.id, other.id) for one, other in pairs if min(one.waited_s, other.waited_s) >= 0]


def rematch_delay_s(one: Candidate, other: Candidate) -> float:
    """How much longer two must wait before they may meet. It is 0 unless that repeats a match."""
    running = max(_times_running(one, other), _times_running(other, one))
    if not running:
        return 0
    wait_s = REMATCH_WAITS_S[min(running, len(REMATCH_WAITS_S)) - 1]
    return max(0, wait_s - max(one.waited_s, other.waited_s))


def _neighbours(count: int) -> Iterator[Pair]:
    return ((a, b) for a in range(count) for b in range(a + 1, min(count, a + 1 + NEIGHBOURS)))


def _times_running(one: Candidate, other: Candidate) -> int:
    return len(list(takewhile(lambda opponent: opponent == other.id, one.opponents)))


def _gain(one: Candidate, other: Candidate) -> int:
    least_s, most_s = sorted((one.waited_s, other.waited_s))
    waited_s = max(0, least_s) + max(0, most_s)
    cost = RANK_COST * abs(one.rank - other.rank) + BOTTOM_COST * (one.rank + other.rank)
    cost += DELAY_COST * max(0, -least_s) * (1 + waited_s**2)
    cost += max(_recent_cost(one, other), _recent_cost(other, one))
    cost += TEAMMATE_COST * (one.team is not None and one.team == other.team)
    return round(PAIR_GAIN + WAIT_COST * waited_s - min(cost, PAIR_GAIN - 1))


def _recent_cost(one: Candidate, other: Candidate) -> int:
    lately = zip(one.opponents, RECENT_COSTS, strict=False)
    return sum(cost for opponent, cost in lately if opponent == other.id)
