"""The report on a tournament, on a group in it or on one entrant, as a page and as files."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.groups import ListMemberIds
from fliperama.frontend.visitors import WebRequest
from fliperama.web.exports import FileType, download
from fliperama.web.fields import number_in
from fliperama.web.group_filter import chosen_group, group_choices
from fliperama.web.tournaments import board, report_tables
from fliperama.web.tournaments.board import page_context
from fliperama.web.tournaments.display import TournamentDisplay, look_up

SERIES_PER_PAGE = 256


@require_safe
def report(request: WebRequest, code: str, entrant_id: int | None = None) -> HttpResponse:
    display = _look_up(request, code, entrant_id)
    series = Paginator(report_tables.contested(display, entrant_id), SERIES_PER_PAGE)
    page = series.get_page(number_in(request, "page") or 1)
    context = page_context(display) | board.results(display)
    context |= {} if entrant_id else group_choices(request)
    context |= {
        "entrant_name": display.name(entrant_id),
        "page": page,
        "tables": [
            (table, [list(zip(table.columns, row, strict=True)) for row in table.rows])
            for table in report_tables.for_report(display, list(page), entrant_id)
            # The page has its own table of standings, with a link to each entrant.
            if entrant_id or table.id != "standings"
        ],
    }
    return render(request, "tournaments/report.html", context)


@require_safe
def export(
    request: WebRequest, code: str, file_type: FileType, entrant_id: int | None = None
) -> HttpResponse:
    display = _look_up(request, code, entrant_id)
    name = f"tournament-{display.code}" + (f"-entrant-{entrant_id}" if entrant_id else "")
    series = report_tables.contested(display, entrant_id)
    return download(name, file_type, report_tables.for_report(display, series, entrant_id))


def _look_up(request: WebRequest, code: str, entrant_id: int | None) -> TournamentDisplay:
    display = look_up(request, code)
    if entrant_id is not None:
        display.entrant(entrant_id)
    elif group_id := chosen_group(request):
        _narrow(display, set(bus.ask(ListMemberIds(request.actor, group_id))))
    return display


def _narrow(display: TournamentDisplay, members: set[UUID]) -> None:
    """List only the members and their series. Places stay those that they won in the tournament.

    The display's indexes stay whole, so that opponents and rounds keep their names.
    """
    info = display.info
    entrants = [entrant for entrant in info.entrants if entrant.player_id in members]
    ids = {entrant.id for entrant in entrants}
    series = [s for s in info.series if any(side.entrant_id in ids for side in s.sides)]
    keys = {each.key for each in series}
    standings = [standing for standing in info.standings if standing.entrant_id in ids]
    log = [entry for entry in info.log if entry.entrant_id in ids or entry.key in keys]
    display.info = replace(info, entrants=entrants, series=series, standings=standings, log=log)
    display.standings = {standing.entrant_id: standing for standing in standings}
