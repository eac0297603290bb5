"""Renders the part of a tournament's page that is the same for every viewer."""

from functools import lru_cache
from uuid import UUID

import msgspec
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import (
    EntrantStatus,
    SeriesStatus,
    TournamentInfo,
    TournamentPhase,
)
from fliperama.web.exports import Cell
from fliperama.web.tournaments import bracket, labels
from fliperama.web.tournaments.display import TournamentDisplay

LOG_LINES = 30
UNDER_WAY = (SeriesStatus.CALLED, SeriesStatus.LIVE)


def render_shared(display: TournamentDisplay, template: str, round_number: int = 0) -> str:
    """Render the template. It is cached by content, as every open page asks after every change."""
    shared = msgspec.structs.replace(
        display.info,
        ends_at=None,
        may_manage=False,
        is_followed=False,
        own_entrant_id=None,
        is_removed=False,
    )
    encoded = msgspec.json.encode((shared, sorted(display.players.items())))
    return _render(encoded, template, round_number, get_language())


@lru_cache(maxsize=16)
def _render(encoded: bytes, template: str, round_number: int, _language: str) -> str:
    info, players = msgspec.json.decode(encoded, type=tuple[TournamentInfo, list[tuple[UUID, str]]])
    display = TournamentDisplay(info, dict(players))
    context = {
        **results(display),
        "under_way": [bracket.card(display, s) for s in info.series if s.progress in UNDER_WAY],
        "trees": bracket.trees(display),
        "group": bracket.group_round(display, round_number),
        "entrants": entrant_rows(display),
        "log": log_rows(display, LOG_LINES),
        "has_older_log": len(info.log) > LOG_LINES,
    }
    return render_to_string(template, context)


def results(display: TournamentDisplay) -> dict[str, object]:
    """Return the template context for the standings and the podium."""
    info, kind = display.info, display.settings.format
    rows = [
        (standing, display.name(standing.entrant_id), departure(display, standing.entrant_id))
        for standing in info.standings
    ]
    podium: dict[int, list[str]] = {}
    for standing, name, _gone in rows if display.phase is TournamentPhase.FINISHED else ():
        status = display.entrant(standing.entrant_id).status
        if standing.place <= 3 and status is not EntrantStatus.DISQUALIFIED:
            podium.setdefault(standing.place, []).append(name)
    column = labels.TIE_BREAK_COLUMNS.get(kind)
    return {
        "t": display,
        "standings": rows,
        "absent": display.names_with(EntrantStatus.ABSENT),
        "podium": sorted(podium.items()),
        "tie_breaks": _(labels.TIE_BREAKS[kind]),
        "tie_break_column": _(column) if column else "",
        "has_reset": kind is TournamentFormat.DOUBLE,
    }


def departure(display: TournamentDisplay, entrant_id: int) -> str:
    """Return "withdrew" or "disqualified", translated, or an empty string for anyone else."""
    status = display.entrant(entrant_id).status
    is_gone = status in (EntrantStatus.WITHDRAWN, EntrantStatus.DISQUALIFIED)
    return _(labels.STATUSES[status]) if is_gone else ""


def entrant_rows(display: TournamentDisplay) -> list[tuple[object, ...]]:
    return [(e, display.name(e.id), status_of(display, e.id)) for e in display.info.entrants]


def status_of(display: TournamentDisplay, entrant_id: int) -> str:
    """Label an entrant: before the start by their check-in, and after it by how they have fared."""
    status, standing = display.entrant(entrant_id).status, display.standings.get(entrant_id)
    if status not in (EntrantStatus.JOINED, EntrantStatus.CHECKED_IN):
        return _(labels.STATUSES[status])
    if standing is None:
        shown = status if display.settings.needs_check_in else EntrantStatus.JOINED
        return _(labels.STATUSES[shown])
    if display.phase is TournamentPhase.FINISHED:
        return _("winner") if standing.place == 1 else _("finished")
    if standing.is_out:
        return _("eliminated")
    if display.phase is TournamentPhase.CANCELLED:
        return _(labels.STATUSES[EntrantStatus.JOINED])
    return _("still in")


def log_rows(display: TournamentDisplay, limit: int | None = None) -> list[dict[str, Cell]]:
    return [
        {
            "at": entry.at,
            "series": display.title(display.series[entry.key])
            if entry.key in display.series
            else "",
            "text": _(labels.LOG_MESSAGES[entry.act])
            % {"name": display.name(entry.entrant_id) or "…"},
            "by": display.player(entry.actor_id) if entry.actor_id else "",
            "note": entry.note,
        }
        for entry in display.info.log[:limit]
    ]
