"""Pairs a Swiss round: like scores meet, and no pairing or bye repeats if it need not."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from fliperama.services.tournaments.formats.layout import NOBODY, Pair, circle, in_order

# Each cost outweighs any sum of those below it.
REPEAT = 10**15
SCORE_GAP = 10**8
BYE_RANK = 10**5


def round_count(count: int, wanted: int) -> int:
    return min(wanted or (count - 1).bit_length(), count - 1 + count % 2)


def pair_round(
    wins: Mapping[int, int], earlier: Sequence[Sequence[Pair]], count: int, rounds: int
) -> list[Pair]:
    """`wins` has those who still play, of the `count` who began. The leaders come first."""
    ranked = sorted(wins, key=lambda seed: (-wins[seed], seed)) + [NOBODY] * (len(wins) % 2)
    cost = _coster(ranked, wins, Counter(pair for pairs in earlier for pair in pairs))
    if len(wins) == count and rounds > len(ranked) // 2:
        # Past that many rounds, the best pairing now can leave only repeats for later.
        pairs = min(circle(count), key=lambda pairs: sum(map(cost, pairs)))
    else:
        pairs = _cheapest_matching(ranked, cost)
    return sorted(pairs, key=lambda pair: (NOBODY in pair, min(map(ranked.index, pair))))


def _coster(
    ranked: list[int], wins: Mapping[int, int], met: Counter[Pair]
) -> Callable[[Pair], int]:
    ranks = {seed: rank for rank, seed in enumerate(ranked)}
    group_sizes = Counter(wins.values())

    def cost(pair: Pair) -> int:
        one, other = pair
        distance = abs(ranks[one] - ranks[other])
        gap = wins[one] - wins.get(other, -1)
        if other == NOBODY:
            distance *= BYE_RANK
        elif not gap:  # The top half of a score group meets the bottom half.
            distance = abs(distance - group_sizes[wins[one]] // 2)
        return met[pair] * REPEAT + gap**2 * SCORE_GAP + distance

    return cost


def _cheapest_matching(seeds: list[int], cost: Callable[[Pair], int]) -> list[Pair]:
    import rustworkx  # It takes a while to load, and most arcades never need it.

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    nodes = graph.add_nodes_from(seeds)
    graph.add_edges_from(
        [(a, b, cost(in_order(seeds[a], seeds[b]))) for a, b in combinations(nodes, 2)]
    )
    ceiling = max(graph.edges()) + 1
    matching = rustworkx.max_weight_matching(graph, True, lambda cost: ceiling - cost)
    return [in_order(seeds[a], seeds[b]) for a, b in matching]
