"""Pairs a Swiss round: like scores meet, as far as that leaves the later rounds without repeats."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import chain, combinations, islice

from fliperama.services.tournaments.formats.layout import NOBODY, Pair, in_order
from fliperama.services.tournaments.formats.schedules import (
    Graph,
    Round,
    ScheduleSearch,
    may_meet,
    without,
)

COST_BASE = 2**17
"""Larger than the sum of any one kind of cost in a round, so that kinds never mix."""
MAX_CANDIDATES = 300
MAX_SEARCH_STEPS = 50_000
"""This and `MAX_CANDIDATES` bound the look-ahead. Past them, a round known to work is taken."""


def round_count(count: int, wanted: int) -> int:
    return min(wanted or (count - 1).bit_length(), count - 1 + count % 2)


def pair_round(
    wins: Mapping[int, int], earlier: Sequence[Sequence[Pair]], rounds: int
) -> list[Pair]:
    """Pair the next round, leaders first. `wins` has the seeds still playing, best placed first."""
    met = Counter(pair for pairs in earlier for pair in pairs)
    if earlier:  # A latecomer has sat a round out already, and must not get the bye too.
        met.update((seed, NOBODY) for seed in wins.keys() - set(chain.from_iterable(earlier[-1])))
    seeds = sorted(wins) + [NOBODY] * (len(wins) % 2)
    ranked = [*sorted(wins, key=lambda seed: (-wins[seed], seed)), NOBODY]
    nodes = {seed: node for node, seed in enumerate(seeds)}
    costs = _costs(seeds, wins, met, {seed: rank for rank, seed in enumerate(ranked)})
    everyone = tuple((1 << len(seeds)) - 1 ^ 1 << node for node in range(len(seeds)))
    unmet = without(everyone, ((nodes[a], nodes[b]) for a, b in met if a in nodes and b in nodes))
    pairs = [(seeds[a], seeds[b]) for a, b in _choose(costs, unmet, rounds - len(earlier))]
    return sorted(pairs, key=lambda pair: (NOBODY in pair, min(map(ranked.index, pair))))


def _costs(
    seeds: list[int], wins: Mapping[int, int], met: Counter[Pair], ranks: Mapping[int, int]
) -> dict[Pair, int]:
    """Return the cost of each possible pair, by its two positions in `seeds`.

    Each argument of `_weighed` outweighs all later ones.
    """
    group_sizes, most_wins, costs = Counter(wins.values()), max(wins.values()), {}
    from_bottom = {seed: place for place, seed in enumerate(reversed(list(wins)))}
    for (a, one), (b, other) in combinations(enumerate(seeds), 2):
        repeats = met.get((one, other), 0)
        if other == NOBODY:
            costs[a, b] = _weighed(repeats, from_bottom[one], 0, 0, 0, 0)
            continue
        higher, lower = (one, other) if ranks[one] < ranks[other] else (other, one)
        gap, distance = wins[higher] - wins[lower], ranks[lower] - ranks[higher]
        splits_leaders = gap > 0 and wins[higher] == most_wins
        is_second_favour = gap > 0 and (higher, NOBODY) in met  # A bye, and now a weaker rival.
        if not gap:  # The top half of a score group meets the bottom half.
            distance = abs(distance - group_sizes[wins[higher]] // 2)
        costs[a, b] = _weighed(repeats, 0, splits_leaders, gap * gap, is_second_favour, distance)
    return costs


@lru_cache(maxsize=4096)
def _weighed(*costs: int) -> int:
    total = 0
    for cost in costs:
        total = total * COST_BASE + cost
    return total


def _choose(costs: dict[Pair, int], unmet: Graph, rounds_left: int) -> Round:
    """The cheapest round after which as many as possible can follow without a repeat."""
    size, fewest_rivals = len(unmet), min(mask.bit_count() for mask in unmet)
    # By Dirac's theorem, a field can be paired while each has yet to meet half of it. So no search
    # is needed for the last round, or in a field of twice as many entrants as there are rounds.
    if rounds_left == 1 or fewest_rivals - (rounds_left - 1) >= size // 2:
        return _cheapest(costs)
    search = ScheduleSearch()
    schedules = (search.find(unmet, n) for n in range(min(rounds_left, fewest_rivals), 0, -1))
    if not (schedule := next(filter(None, schedules), None)):
        return _cheapest(costs)
    fresh = {(a, b): cost for (a, b), cost in costs.items() if unmet[a] >> b & 1}
    if search.find(without(unmet, best := _cheapest(fresh)), len(schedule) - 1) is not None:
        return best
    # Drop the pairs that fit no schedule first, or they would spoil a long run of candidates.
    while hopeless := [p for p in _cheapest(fresh) if not may_meet(unmet, len(schedule), p)]:
        fresh = {pair: cost for pair, cost in fresh.items() if pair not in hopeless}
    last_step = search.steps + MAX_SEARCH_STEPS
    for pairs in islice(_cheapest_first(fresh, size), MAX_CANDIDATES):
        if search.find(without(unmet, pairs), len(schedule) - 1) is not None:
            return pairs
        if search.steps > last_step:
            break
    known = ([in_order(*pair) for pair in pairs] for pairs in schedule)
    return min(known, key=lambda pairs: sum(costs[pair] for pair in pairs))


def _cheapest_first(costs: dict[Pair, int], size: int) -> Iterator[Round]:
    """Yield every way to pair the field, cheapest first, by Murty's method."""
    queue: list[tuple[int, Round, int, dict[Pair, int]]] = []

    def offer(fixed: Round, allowed: dict[Pair, int]) -> None:
        pairs = fixed + _cheapest(allowed)
        if 2 * len(pairs) == size:
            heappush(queue, (sum(costs[pair] for pair in pairs), pairs, len(fixed), allowed))

    offer([], costs)
    while queue:
        _, pairs, fixed_count, allowed = heappop(queue)
        yield pairs
        for index, pair in enumerate(pairs[fixed_count:], fixed_count):
            offer(pairs[:index], {other: cost for other, cost in allowed.items() if other != pair})
            allowed = {o: cost for o, cost in allowed.items() if set(pair).isdisjoint(o)}


def _cheapest(costs: dict[Pair, int]) -> Round:
    """The cheapest of the rounds that pair the most entrants."""
    import rustworkx  # It takes a while to load, and most arcades never need it.

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(*pair, cost) for pair, cost in costs.items()])
    ceiling = max(costs.values(), default=0) + 1
    matching = rustworkx.max_weight_matching(graph, True, lambda cost: ceiling - cost)
    return sorted(in_order(*pair) for pair in matching)
