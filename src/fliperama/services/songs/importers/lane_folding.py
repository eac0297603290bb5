"""Folds a chart of any width onto three lanes, keeping its author's pattern.

A repeated note stays on its lane, and any other changes lane. Of all the ways to do that, the one
chosen keeps notes nearest to their original columns, and reverses the fewest steps' directions.
"""

from collections.abc import Collection, Mapping
from functools import cache
from itertools import combinations, pairwise

from fliperama.contracts.charts import LANES, Note

Spot = tuple[float, float]
"""A note's original position: x, on a scale from lane 0 to lane 2, and y."""
Spots = tuple[Spot, ...]
Lanes = tuple[int, ...]

CHOICES = {size: tuple(combinations(range(LANES), size)) for size in (1, 2)}
TURN_COST = 0.75
"""The cost of reversing a step's direction. Moving a note one lane costs 1."""


def column_spot(column: int, columns: int) -> Spot:
    return (column * (LANES - 1) / (columns - 1) if columns > 1 else 1, 0)


def fold(moments: Mapping[int, Collection[Spot]]) -> tuple[Note, ...]:
    times = sorted(moments)
    rows = [tuple(sorted({min(moments[ms]), max(moments[ms])})) for ms in times]
    return tuple(
        Note(ms, lane) for ms, lanes in zip(times, _cheapest(rows), strict=True) for lane in lanes
    )


def _cheapest(rows: list[Spots]) -> list[Lanes]:
    """Viterbi's algorithm, over the three ways to place each row."""
    costs = _distances(rows[0])
    trail = []
    for before, row in pairwise(rows):
        is_repeat = row == before if len(row) == len(before) else not set(row).isdisjoint(before)
        steps = _steps(len(before), len(row), is_repeat, _sign(row[0][0] - before[0][0]))
        best = [min([(costs[start] + cost, start) for start, cost in ways]) for ways in steps]
        costs = [cost + far for (cost, _), far in zip(best, _distances(row), strict=True)]
        trail.append([start for _, start in best])
    path = [costs.index(min(costs))]
    for starts in reversed(trail):
        path.append(starts[path[-1]])
    return [CHOICES[len(row)][choice] for row, choice in zip(rows, reversed(path), strict=True)]


def _distances(row: Spots) -> list[float]:
    if len(row) == 1:
        return [(lane - row[0][0]) ** 2 for lane in range(LANES)]
    return [(left - row[0][0]) ** 2 + (right - row[1][0]) ** 2 for left, right in CHOICES[2]]


@cache
def _steps(size_before: int, size: int, is_repeat: bool, way: int) -> list[list[tuple[int, float]]]:
    """For each placing of a row: the placings that may come before it, and what each costs."""

    def repeats(before: Lanes, lanes: Lanes) -> bool:
        return lanes == before if size == size_before else not set(lanes).isdisjoint(before)

    def cost(before: Lanes, lanes: Lanes) -> float:
        return TURN_COST if size == size_before == 1 and (lanes[0] - before[0]) * way < 0 else 0

    return [
        [
            (start, cost(before, lanes))
            for start, before in enumerate(CHOICES[size_before])
            if repeats(before, lanes) == is_repeat
        ]
        for lanes in CHOICES[size]
    ]


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
