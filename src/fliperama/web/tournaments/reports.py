"""The report on a tournament or on one entrant, as a page and as files."""

from collections.abc import Sequence

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama.contracts.tournaments import SeriesInfo
from fliperama.frontend.visitors import WebRequest
from fliperama.web.exports import DataTable, FileType, download
from fliperama.web.fields import number_in
from fliperama.web.tournaments import board, report_tables
from fliperama.web.tournaments.display_names import TournamentLabels, look_up
from fliperama.web.tournaments.pages import page_context

SERIES_PER_PAGE = 256


@require_safe
def report(request: WebRequest, code: str, entrant_id: int | None = None) -> HttpResponse:
    roster = _look_up(request, code, entrant_id)
    series = Paginator(report_tables.contested(roster, entrant_id), SERIES_PER_PAGE)
    page = series.get_page(number_in(request, "page") or 1)
    context = page_context(roster) | board.results(roster)
    context |= {
        "entrant_name": roster.name(entrant_id),
        "page": page,
        "tables": [
            (sheet, [list(zip(sheet.columns, row, strict=True)) for row in sheet.rows])
            for sheet in _sheets(roster, list(page), entrant_id)
            if entrant_id or sheet.id != "standings"  # The page's own links to each entrant.
        ],
    }
    return render(request, "tournaments/report.html", context)


@require_safe
def export(
    request: WebRequest, code: str, file_type: FileType, entrant_id: int | None = None
) -> HttpResponse:
    roster = _look_up(request, code, entrant_id)
    name = f"tournament-{roster.code}" + (f"-entrant-{entrant_id}" if entrant_id else "")
    return download(
        name, file_type, _sheets(roster, report_tables.contested(roster, entrant_id), entrant_id)
    )


def _look_up(request: WebRequest, code: str, entrant_id: int | None) -> TournamentLabels:
    roster = look_up(request, code)
    if entrant_id is not None:
        roster.entrant(entrant_id)
    return roster


def _sheets(
    roster: TournamentLabels, series: Sequence[SeriesInfo], entrant_id: int | None
) -> list[DataTable]:
    return [
        report_tables.standings(roster, entrant_id),
        report_tables.own_figures(roster, entrant_id)
        if entrant_id
        else report_tables.everyones_figures(roster),
        report_tables.series_of(roster, series, entrant_id),
        report_tables.matches_of(roster, series, entrant_id),
        *([] if entrant_id else [report_tables.log(roster)]),
    ]
