"""One match's report, for anyone who has its link: as a page, and as a file."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Outcome, play_of
from fliperama.contracts.messages import Refusal
from fliperama.contracts.stats import GetMatchReport, GetRatingChange, MatchReport
from fliperama.contracts.tournaments.queries import IsOverruled
from fliperama.frontend.visitors import WebRequest
from fliperama.web.durations import clock, seconds
from fliperama.web.exports import Cell, DataTable, FileType, column_for, download
from fliperama.web.material import has_material_access, with_material_hidden
from fliperama.web.names import PlayerNames, rule_of
from fliperama.web.raids.results import standings
from fliperama.web.replays import replay_file
from fliperama.web.results import ResultSummary, everyone_in, summarise
from fliperama.web.stats.charts import BarChart, LineChart, bar_charts, line_chart
from fliperama.web.stats.filters import tournament_names


@dataclass(frozen=True)
class SeatReport:
    name: str
    charts: list[BarChart]
    tips: list[str]


@dataclass(frozen=True)
class ReportPage:
    """Everything that a match's report shows, in the viewer's language."""

    summary: ResultSummary
    tournament: str
    duration: str
    figures: DataTable
    ratings: list[tuple[int, int] | None]
    """By seat: the new rating, and the change."""
    timeline: LineChart | None
    seats: list[SeatReport]
    disconnections: DataTable
    may_replay: bool


@require_safe
def report(request: WebRequest, match_id: UUID) -> HttpResponse:
    found = bus.ask(GetMatchReport(match_id))
    if found.match.fixture.raid:  # Its result page has all there is.
        return redirect("match", match_id)
    context = {"report": _build_page(request, found), "fixture": found.match.fixture}
    return render(request, "stats/report.html", context)


@require_safe
def export(request: WebRequest, match_id: UUID, file_type: FileType) -> HttpResponse:
    found = bus.ask(GetMatchReport(match_id))
    if found.match.fixture.raid:
        return download(f"report-{match_id}", file_type, [standings(found.match)])
    page = _build_page(request, found)
    summary = page.summary
    columns = {
        "finished_at": _("Finished (UTC)"),
        "game": _("Game"),
        "type": _("Type"),
        "tournament": _("Tournament"),
        "result": _("Result"),
        "note": _("Note"),
    }
    note = " ".join(filter(None, [summary.remark, *summary.incidents]))
    row: list[Cell] = [summary.finished_at, summary.title, summary.kind, page.tournament]
    row += [summary.headline, note]
    tables = [DataTable("match", _("Match"), columns, [row]), page.figures]
    tables += [page.timeline.table] if page.timeline else []
    tables += [
        replace(table, id=f"{table.id}_{number}", title=f"{table.title}: {seat.name}")
        for number, seat in enumerate(page.seats, 1)
        for table in (chart.table for chart in seat.charts)
    ]
    return download(f"report-{match_id}", file_type, [*tables, page.disconnections])


@require_safe
def rating(request: WebRequest, match_id: UUID) -> HttpResponse:
    """Render the viewer's new rating for the end screen, or 204 if the match is not rated yet."""
    try:
        change = request.actor and bus.ask(GetRatingChange(match_id, request.actor.player_id))
    except Refusal:
        change = None
    if not change:
        return HttpResponse(status=204)
    context = {"rating": change.after, "change": change.after - change.before}
    return render(request, "stats/_rating.html", context)


@require_safe
def replay(request: WebRequest, match_id: UUID) -> HttpResponse:
    data = replay_file(request.actor, match_id)
    disposition = f'attachment; filename="fliperama-{match_id}.json"'
    return HttpResponse(data, "application/json", headers={"Content-Disposition": disposition})


def _build_page(request: WebRequest, found: MatchReport) -> ReportPage:
    match, outcome, code = found.match, found.match.outcome, found.match.fixture.tournament
    assert outcome is not None
    may_replay = has_material_access(request.actor, match)
    match = match if may_replay else with_material_hidden(match)
    names, game = PlayerNames(everyone_in(match), rule_of(code)), find_game(match.fixture.game)
    summary = summarise(match, outcome, names, request.actor.player_id if request.actor else None)
    if outcome.result:
        headline = game.career.report({}, play_of(match.fixture, outcome.result, 0)).headline
        summary = replace(summary, headline=_(headline)) if headline else summary
    tournament = tournament_names([code]).get(code, "")
    question = IsOverruled(code, match.fixture.match_id, outcome.finished_at)
    if tournament and outcome.result and bus.ask(question):
        ruling = _("The GM has overruled this result, so it does not count in the tournament.")
        summary = replace(summary, remark=f"{summary.remark} {ruling}".strip())
    changes = [found.rating_changes.get(seat) for seat in range(len(summary.names))]
    ratings = [(c.after, c.after - c.before) if c else None for c in changes]
    return ReportPage(
        summary=summary,
        tournament=tournament,
        duration=clock(outcome.duration_ms),
        figures=_figures(found, outcome, summary.names),
        ratings=ratings if any(ratings) else [],
        timeline=_timeline(found, summary.sides) if len(found.study.timeline) > 1 else None,
        seats=[
            SeatReport(
                name,
                bar_charts(game.analyst.breakdowns(tally)),
                [_(tip.text) % tip.values for tip in game.analyst.advice(tally)],
            )
            for name, tally in zip(summary.names, found.study.tallies, strict=False)
        ],
        disconnections=_disconnections(outcome, names.of_fixture(match.fixture)),
        may_replay=may_replay,
    )


def _figures(found: MatchReport, outcome: Outcome, names: list[str]) -> DataTable:
    figures, result = find_game(found.match.fixture.game).figures, outcome.result
    columns = {"player": _("Player"), "place": _("Place")}
    columns |= {f.id: column_for(f) for f in figures}
    columns |= {"rating_before": _("Rating before"), "rating_after": _("Rating after")}
    rows: list[list[Cell]] = []
    for seat, name in enumerate(names):
        change = found.rating_changes.get(seat)
        ratings = (change.before, change.after) if change else (None, None)
        shown = [f.shown(result.figures[seat][f.id]) if result else None for f in figures]
        rows.append([name, result.ranks[seat] if result else None, *shown, *ratings])
    return DataTable("players", _("Players"), columns, rows)


def _timeline(found: MatchReport, sides: list[str]) -> LineChart:
    moments = found.study.timeline
    columns = {"seconds": _("Seconds"), **{f"side_{n}": side for n, side in enumerate(sides, 1)}}
    rows: list[list[Cell]] = [[seconds(moment.ms), *moment.scores] for moment in moments]
    series = [(side, [(m.ms, m.scores[team]) for m in moments]) for team, side in enumerate(sides)]
    table = DataTable("timeline", _("Score timeline"), columns, rows)
    return line_chart(table, series, (clock(0), clock(moments[-1].ms)), in_steps=True)


def _disconnections(outcome: Outcome, names: list[str]) -> DataTable:
    columns = {
        "player": _("Player"),
        "at_seconds": _("Seconds into the match"),
        "away_seconds": _("Seconds away"),
        "came_back": _("Came back"),
    }
    rows: list[list[Cell]] = [
        [names[drop.seat], seconds(drop.match_ms), None, _("No")]
        if drop.away_ms is None
        else [names[drop.seat], seconds(drop.match_ms), seconds(drop.away_ms), _("Yes")]
        for drop in outcome.disconnections
    ]
    return DataTable("disconnections", _("Disconnections"), columns, rows)
