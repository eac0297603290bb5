"""Searches for rounds in which everybody is paired and no pairing repeats.

Entrants are numbered from 0 here. A graph has a bit mask for each: whom they have yet to meet.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from random import Random

from fliperama.services.tournaments.formats.layout import Pair

Graph = tuple[int, ...]
Round = list[Pair]

ATTEMPT_STEPS = (1000, 1000, 2000, 6000)
"""The steps allowed to each attempt.

A bad start is slow to recover from, so the search restarts.
"""


class OutOfSteps(Exception):
    """One attempt has tried as many pairs as it may."""


class ScheduleSearch:
    """The problem is NP-hard, so a search gives up after a fixed number of steps."""

    def __init__(self) -> None:
        self.steps = 0
        """The pairs tried so far, by all calls of `find`."""
        self._last_step = 0
        self._random = Random(0)

    def find(self, graph: Graph, rounds: int) -> list[Round] | None:
        """None if there is no such schedule, or if none was found in time."""
        self._random.seed(0)  # A fixed seed finds again the schedule found for the last round.
        self._last_step = self.steps + ATTEMPT_STEPS[0]
        with suppress(OutOfSteps):
            return self._schedule(graph, rounds)
        if (regular := _regular_part(graph, rounds)) is None:
            return None
        # A regular subgraph usually splits into rounds quickly, but only a search of the whole
        # graph can prove that there is no schedule.
        for allowed, part in product(ATTEMPT_STEPS, dict.fromkeys([regular, graph])):
            self._last_step = self.steps + allowed
            with suppress(OutOfSteps):
                if (schedule := self._schedule(part, rounds)) is not None or part == graph:
                    return schedule
        return None

    def _schedule(self, graph: Graph, rounds: int) -> list[Round] | None:
        if not rounds:
            return []
        one = min(range(len(graph)), key=lambda entrant: graph[entrant].bit_count())
        if graph[one].bit_count() < rounds or _has_odd_group(graph):
            return None
        # The order of the rounds does not matter: a pair meets in the first one, or never.
        other = self._random.choice(_members(graph[one]))
        rest = (1 << len(graph)) - 1 ^ 1 << one ^ 1 << other
        for pairs in self._pairings(graph, rest):
            first = [(one, other), *pairs]
            if (later := self._schedule(without(graph, first), rounds - 1)) is not None:
                return [first, *later]
        return self._schedule(without(graph, [(one, other)]), rounds)

    def _pairings(self, graph: Graph, unpaired: int) -> Iterator[Round]:
        if not unpaired:
            yield []
            return
        self.steps += 1
        if self.steps > self._last_step:
            raise OutOfSteps
        one = min(_members(unpaired), key=lambda entrant: (graph[entrant] & unpaired).bit_count())
        rivals = _members(graph[one] & unpaired)
        self._random.shuffle(rivals)
        for other in rivals:
            for pairs in self._pairings(graph, unpaired ^ 1 << one ^ 1 << other):
                yield [(one, other), *pairs]


def without(graph: Graph, pairs: Iterable[Pair]) -> Graph:
    masks = list(graph)
    for one, other in pairs:
        masks[one] &= ~(1 << other)
        masks[other] &= ~(1 << one)
    return tuple(masks)


def may_meet(graph: Graph, rounds: int, pair: Pair) -> bool:
    """False only if no schedule of so many rounds has this pair in it."""
    return _regular_part(without(graph, [pair]), rounds, pair) is not None


def _regular_part(graph: Graph, rounds: int, paired: Iterable[int] = ()) -> Graph | None:
    """Find a subgraph in which each entrant has `rounds` rivals, and each of `paired` one fewer.

    This is Tutte's reduction to a matching. Each pair has two ends. They are matched to each other
    if the pair is kept, and otherwise each to one of the spare nodes of its entrant.
    """
    import rustworkx  # It takes a while to load, and most arcades never need it.

    gadget: rustworkx.PyGraph[Pair | None, None] = rustworkx.PyGraph()
    ends: dict[Pair, int] = {}
    for one, mask in enumerate(graph):
        if (surplus := mask.bit_count() - rounds + (one in paired)) < 0:
            return None
        own = {(one, other): gadget.add_node((one, other)) for other in _members(mask)}
        spares = gadget.add_nodes_from([None] * surplus)
        gadget.add_edges_from_no_data(list(product(own.values(), spares)))
        ends |= own
    gadget.add_edges_from_no_data([(end, ends[b, a]) for (a, b), end in ends.items() if a < b])
    matching = rustworkx.max_weight_matching(gadget, max_cardinality=True)
    if 2 * len(matching) < len(gadget):
        return None
    matched = ((gadget[a], gadget[b]) for a, b in matching)
    return without(graph, (end for both in matched if None in both for end in both if end))


def _has_odd_group(graph: Graph) -> bool:
    """Whether an odd number of entrants have only each other left to meet."""
    unseen = (1 << len(graph)) - 1
    while unseen:
        group, added = 0, unseen & -unseen
        while added:
            group |= added
            for entrant in _members(added):
                added |= graph[entrant]
            added &= ~group
        if group.bit_count() % 2:
            return True
        unseen &= ~group
    return False


def _members(mask: int) -> list[int]:
    return [entrant for entrant in range(mask.bit_length()) if mask >> entrant & 1]
