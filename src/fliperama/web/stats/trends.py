"""A player's statistics in one game: trends, comparisons and what to practise."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game, games
from fliperama.contracts.game import Game
from fliperama.contracts.stats import (
    MATCHES_SUMMED,
    GetHistory,
    GetRatings,
    GetRivalPerformance,
    GetTrend,
    Performance,
    Trend,
)
from fliperama.frontend.visitors import WebRequest
from fliperama.web.exports import Cell, DataTable, FileType, download
from fliperama.web.names import PlayerNames
from fliperama.web.stats.charts import BarChart, LineChart, bar_charts, line_chart
from fliperama.web.stats.comparisons import Comparison, compare, shares
from fliperama.web.stats.filters import StatisticsForm


@dataclass(frozen=True)
class Rivalry:
    """The viewer compared with a rival, and the viewer's results in matches against them."""

    comparison: Comparison
    head_to_head: Performance


@dataclass(frozen=True)
class Statistics:
    """Everything that the statistics page shows."""

    whole: Performance
    rating: int | None
    totals: DataTable
    tips: list[str]
    has_enough_data: bool
    progress: Comparison
    rivalry: Rivalry | None
    trends: list[LineChart]
    breakdowns: list[BarChart]

    def tables(self) -> list[DataTable]:
        rivalry = [self.rivalry.comparison.table] if self.rivalry else []
        charts = [*(c.table for c in self.trends), *(c.table for c in self.breakdowns)]
        tips = [[tip] for tip in self.tips]
        advice = DataTable("advice", _("What to practise"), {"tip": _("Note")}, tips)
        return [self.totals, self.progress.table, *rivalry, *charts, advice]


@require_safe
def statistics(request: WebRequest) -> HttpResponse:
    form = _form(request, request.actor) if request.actor else None
    context = {
        "form": form,
        "statistics": _gather(form) if form and form.is_valid() else None,
        "most_summed": MATCHES_SUMMED,
    }
    return render(request, "stats/statistics.html", context)


@require_safe
def export(request: WebRequest, file_type: FileType) -> HttpResponse:
    form = _form(request, request.actor) if request.actor else None
    if form is None or not form.is_valid():
        return redirect(f"/statistics/?{request.GET.urlencode()}")
    return download("statistics", file_type, _gather(form).tables())


def _form(request: WebRequest, actor: Actor) -> StatisticsForm:
    """Bind the filters. The game is the one played last, unless the query string names another."""
    query = request.GET.copy()
    if not query.get("game"):
        latest = bus.ask(GetHistory(actor, 1, size=1)).matches
        query["game"] = latest[0].fixture.game if latest else next(iter(games()))
    return StatisticsForm(actor, query)


def _gather(form: StatisticsForm) -> Statistics:
    game, me = find_game(form.cleaned_data["game"]), form.actor.player_id
    trend, rival_id = bus.ask(GetTrend(form.actor, form.to_filter())), form.cleaned_data["rival"]
    tally, analyst = trend.whole.tally, game.analyst
    totals: list[list[Cell]] = [
        [label, share.percent, share.part, share.whole]
        for label, share in shares(game, trend.whole).values()
    ]
    columns = {"measure": _("Measure"), "percent": "%", "part": _("Count"), "whole": _("Out of")}
    return Statistics(
        whole=trend.whole,
        rating=bus.ask(GetRatings(game.id, frozenset({me}))).get(me),
        totals=DataTable("totals", _("Totals"), columns, totals),
        tips=[_(tip.text) % tip.values for tip in analyst.advice(tally)],
        has_enough_data=any(measure.of(tally).is_enough for measure in analyst.measures),
        progress=_progress(game, form, trend),
        rivalry=_rivalry(game, form, trend.whole, rival_id) if rival_id else None,
        trends=_trends(game, trend.stretches),
        breakdowns=bar_charts(analyst.breakdowns(tally)),
    )


def _progress(game: Game[Any], form: StatisticsForm, trend: Trend) -> Comparison:
    if form.cleaned_data["other_since"] or form.cleaned_data["other_until"]:
        other = bus.ask(GetTrend(form.actor, form.to_filter("other_since", "other_until"))).whole
        sides = (_("This period"), trend.whole), (_("Other period"), other)
        return compare(game, "periods", _("This period against the other"), *sides)
    sides = (_("Later half"), trend.later), (_("Earlier half"), trend.earlier)
    return compare(game, "periods", _("Later matches against earlier ones"), *sides)


def _rivalry(game: Game[Any], form: StatisticsForm, mine: Performance, rival_id: UUID) -> Rivalry:
    name = PlayerNames([rival_id]).of(rival_id)
    theirs = bus.ask(GetRivalPerformance(rival_id, game.id))
    title = _("You against %(name)s") % {"name": name}
    head_to_head = bus.ask(GetTrend(form.actor, form.to_filter(opponent_id=rival_id))).whole
    return Rivalry(compare(game, "rival", title, (_("You"), mine), (name, theirs)), head_to_head)


def _trends(game: Game[Any], stretches: list[Performance]) -> list[LineChart]:
    charted = ["wins", *(measure.id for measure in game.analyst.measures if measure.is_charted)]
    by_stretch = [shares(game, stretch) for stretch in stretches]
    charts = [_trend("rating", _("Rating"), stretches, [stretch.rating for stretch in stretches])]
    for key in charted if stretches else ():
        percents = [measures[key][1].percent for measures in by_stretch]
        charts.append(_trend(key, f"{by_stretch[0][key][0]} (%)", stretches, percents))
    return [chart for chart in charts if chart]


def _trend(
    key: str, label: str, stretches: list[Performance], values: Sequence[int | Decimal | None]
) -> LineChart | None:
    points = [(number, value) for number, value in enumerate(values) if value is not None]
    if len(points) < 2:
        return None
    rows: list[list[Cell]] = [[stretches[n].last_at, stretches[n].matches, y] for n, y in points]
    columns = {"until": _("Up to"), "matches": _("Matches"), "value": label}
    table = DataTable(f"trend_{key}", label, columns, rows)
    return line_chart(table, [(label, points)], (rows[0][0], rows[-1][0]))
