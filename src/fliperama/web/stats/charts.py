"""Lays out charts for the templates to draw as SVG. Each keeps the table that it shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise

from django.utils.translation import gettext as _

from fliperama.contracts.analysis import Breakdown
from fliperama.web.exports import Cell, DataTable

Point = tuple[int, int | Decimal]


@dataclass(frozen=True)
class ChartLine:
    """One line of a chart, as SVG path data in a box of 100 by 100."""

    label: str
    path: str
    dots: str


@dataclass(frozen=True)
class LineChart:
    table: DataTable
    lines: list[ChartLine]
    levels: tuple[int, int, int]
    """The labels of the vertical axis: top, middle and bottom."""
    ends: tuple[Cell, Cell]


@dataclass(frozen=True)
class BarChart:
    table: DataTable
    parts: list[str]
    bars: list[tuple[str, list[tuple[str, str]], str]]
    """Each has a label, its parts' starts and widths, and how many of how many failed."""
    note: str


def line_chart(
    table: DataTable,
    series: Sequence[tuple[str, Sequence[Point]]],
    ends: tuple[Cell, Cell],
    in_steps: bool = False,
) -> LineChart:
    xs, ys = zip(*(point for label, points in series for point in points), strict=True)
    (bottom, top), left, width = _scale(min(ys), max(ys)), min(xs), max(xs) - min(xs)

    def line(label: str, points: Sequence[Point]) -> ChartLine:
        lefts = (f"{100 * (x - left) / width if width else 50:.2f}" for x, _y in points)
        tops = (f"{100 * (top - y) / (top - bottom):.2f}" for _x, y in points)
        places = list(zip(lefts, tops, strict=True))
        moves = (f"H{x}V{y}" if in_steps else f"L{x} {y}" for x, y in places[1:])
        dots = "" if in_steps else "".join(f"M{x} {y}h0" for x, y in places)
        return ChartLine(label, f"M{' '.join(places[0])}{''.join(moves)}", dots)

    levels = top, (top + bottom) // 2, bottom
    return LineChart(table, [line(*each) for each in series], levels, ends)


def _scale(low: int | Decimal, high: int | Decimal) -> tuple[int, int]:
    """Choose round bounds for the axis, with a round number halfway between them."""
    steps = (digit * 10**power for power in range(18) for digit in (1, 2, 3, 5))
    step = next(step for step in steps if int(low // step) * step + 2 * step >= high)
    bottom = int(low // step) * step
    # A scale of percentages must not run past 100.
    bottom = min(bottom, max(0, 100 - 2 * step)) if high <= 100 else bottom
    return bottom, bottom + 2 * step


def bar_charts(breakdowns: Iterable[Breakdown]) -> list[BarChart]:
    """Chart each breakdown that has counted something."""
    return [_bar_chart(each) for each in breakdowns if any(map(any, each.rows.values()))]


def _bar_chart(breakdown: Breakdown) -> BarChart:
    counts = {
        _(label): [count or 0 for count in row[: len(breakdown.parts)]]
        for label, row in breakdown.rows.items()
    }
    longest = max(1, *map(sum, counts.values()))

    def spans(row: list[int]) -> list[tuple[str, str]]:
        edges = [100 * total / longest for total in accumulate(row, initial=0)]
        return [(f"{start:.2f}", f"{end - start:.2f}") for start, end in pairwise(edges)]

    def missed(row: list[int]) -> str:
        return _("%(part)d of %(whole)d missed") % {"part": row[-1], "whole": sum(row)}

    labels = {"row": breakdown.heading, **breakdown.parts, **breakdown.extras}
    columns = {key: _(label) for key, label in labels.items()}
    rows = [[_(label), *row] for label, row in breakdown.rows.items()]
    return BarChart(
        DataTable(breakdown.id, _(breakdown.title), columns, rows),
        [_(label) for label in breakdown.parts.values()],
        [(label, spans(row), missed(row)) for label, row in counts.items()],
        _(breakdown.note),
    )
