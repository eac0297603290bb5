"""A player's past matches, filtered: as a page, and as a file."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game, games
from fliperama.contracts.stats import (
    MAX_PAGE_SIZE,
    CountHistoryExport,
    GetHistory,
    HistoryFilter,
    HistoryPage,
    result_of,
    type_of,
)
from fliperama.frontend.visitors import WebRequest
from fliperama.web import durations
from fliperama.web.exports import Cell, DataTable, FileType, download
from fliperama.web.fields import number_in
from fliperama.web.names import PlayerNames
from fliperama.web.results import everyone_in, result_labels, summarise, type_labels
from fliperama.web.stats.filters import HistoryForm, tournament_names

MAX_EXPORTED = 5_000


@require_safe
def history(request: WebRequest) -> HttpResponse:
    if request.actor is None:
        return render(request, "stats/history.html")
    actor, form = request.actor, HistoryForm(request.actor, request.GET)
    if not form.is_valid():
        return render(request, "stats/history.html", {"form": form, "is_filtered": True})
    wanted = form.history_filter()
    page = bus.ask(GetHistory(actor, number_in(request, "page") or 1, wanted))
    names, tournaments = _look_up(page)
    finished = [(match, match.outcome) for match in page.matches if match.outcome]
    summaries = [summarise(match, outcome, names, actor.player_id) for match, outcome in finished]
    context = {
        "form": form,
        "is_filtered": wanted != HistoryFilter(),
        "page": page,
        "summaries": summaries,
        "rows": [
            (each, tournaments.get(each.tournament), page.rating_changes.get(each.match_id))
            for each in summaries
        ],
        "max_exported": MAX_EXPORTED,
    }
    return render(request, "stats/history.html", context)


@require_safe
def export(request: WebRequest, file_type: FileType) -> HttpResponse:
    form = HistoryForm(request.actor, request.GET) if request.actor else None
    if form is None or not form.is_valid():
        return redirect(f"/history/?{request.GET.urlencode()}")
    bus.ask(CountHistoryExport(form.actor))
    wanted = form.history_filter()
    columns = _columns() | {
        f"{game.id}_{figure.id}": f"{game.title}: {_(figure.label)}"
        for game in games().values()
        for figure in game.figures
        if wanted.game in ("", game.id)
    }
    # Programs get ids, which no language changes.
    labels = [*type_labels().items(), *result_labels().items()]
    words = dict(labels) if file_type == "csv" else {}
    pages = list(_pages(form.actor, wanted))
    rows = [
        [row.get(key) for key in columns]
        for page in pages
        for row in _rows(form.actor.player_id, page, words)
    ]
    tables = [DataTable("matches", _("History"), columns, rows)]
    if pages[-1].number < pages[-1].pages:
        advice = _("There are older matches. Filter by date to export them.")
        tables.append(DataTable("cut_short", _("Cut short"), {"note": _("Note")}, [[advice]]))
    return download("history", file_type, tables)


def _pages(actor: Actor, wanted: HistoryFilter) -> Iterator[HistoryPage]:
    """Yield the pages to export. Matches that end meanwhile are left out, or rows would repeat."""
    now = timezone.now()
    wanted = replace(wanted, before=min(wanted.before or now, now))
    for number in range(1, MAX_EXPORTED // MAX_PAGE_SIZE + 1):
        yield (page := bus.ask(GetHistory(actor, number, wanted, MAX_PAGE_SIZE)))
        if page.number == page.pages:
            return


def _look_up(page: HistoryPage) -> tuple[PlayerNames, dict[str, str]]:
    names = PlayerNames(who for match in page.matches for who in everyone_in(match))
    return names, tournament_names([match.fixture.tournament for match in page.matches])


def _columns() -> dict[str, str]:
    return {
        "finished_at": _("Finished (UTC)"),
        "game": _("Game"),
        "mode": _("Mode"),
        "type": _("Type"),
        "tournament": _("Tournament"),
        "opponents": _("Opponents"),
        "result": _("Result"),
        "score": _("Score"),
        "opponent_score": _("Opponent's score"),
        "rating_change": _("Rating change"),
        "seconds": _("Seconds"),
        "match_id": _("Match"),
    }


def _rows(me: UUID, page: HistoryPage, words: dict[Any, str]) -> Iterator[dict[str, Cell]]:
    names, tournaments = _look_up(page)
    for match in page.matches:
        fixture, game, outcome = match.fixture, find_game(match.fixture.game), match.outcome
        assert outcome is not None
        mode, kind, result = game.mode(fixture.mode), type_of(fixture), result_of(match, me)
        taken = [change.seat for change in match.substitutions if change.occupant.player_id == me]
        seat = [*fixture.seats_of(me), *taken][0]
        rivals = [other for other, team in enumerate(mode.teams) if team != mode.teams[seat]]
        seat_names = names.of_fixture(match.lineup) if rivals else []
        row: dict[str, Cell] = {
            "finished_at": outcome.finished_at,
            "game": game.title if words else game.id,
            "mode": _(mode.label) if words else mode.id,
            "type": words.get(kind, kind),
            "tournament": tournaments.get(fixture.tournament),
            "opponents": " & ".join(seat_names[other] for other in rivals),
            "result": words.get(result, result),
            "rating_change": page.rating_changes.get(fixture.match_id),
            "seconds": durations.seconds(outcome.duration_ms),
            "match_id": str(fixture.match_id),
        }
        if outcome.result:
            by_seat = outcome.result.figures
            row["score"] = by_seat[seat][mode.score]
            row["opponent_score"] = max((by_seat[s][mode.score] for s in rivals), default=None)
            row |= {f"{game.id}_{f.id}": f.shown(by_seat[seat][f.id]) for f in game.figures}
        yield row
