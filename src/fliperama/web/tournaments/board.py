"""What a tournament's pages say about it, whoever looks: its terms, standings, entrants and log."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from msgspec.structs import replace

from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import (
    OVER,
    EntrantStatus,
    SeriesStatus,
    Standing,
    TournamentPhase,
)
from fliperama.web.exports import Cell
from fliperama.web.tournaments import labels
from fliperama.web.tournaments.display import TournamentDisplay

UNDER_WAY = (SeriesStatus.CALLED, SeriesStatus.LIVE)


class Record(NamedTuple):
    """A row of the standings but for its place, which any result can change."""

    standing: Standing
    name: str
    remark: str
    """Their team, and whether they rest or have left."""
    url: str
    """The tournament's."""
    has_tie_break: bool
    is_arena: bool


class StandingRow(NamedTuple):
    entrant_id: str
    place: str
    record: Record


class EntrantRow(NamedTuple):
    id: int
    seed: int
    name: str
    status: str
    url: str
    """The tournament's."""
    shows_status: bool
    may_check_in: bool
    is_removable: bool


def page_context(display: TournamentDisplay) -> dict[str, object]:
    return {
        "t": display,
        "outline": labels.outline(display.settings),
        "terms": labels.terms(display.settings),
        "phase": _(labels.PHASES[display.phase]),
        "gm": display.player(display.info.summary.gm_id),
        "is_party": display.settings.is_party,
        "is_over": display.phase in OVER,
        "chat_room": display.code,
    }


def results(display: TournamentDisplay, limit: int | None = None) -> dict[str, object]:
    """Return the template context for the first `limit` of the standings, and the podium."""
    info, kind = display.info, display.settings.format
    column = labels.TIE_BREAK_COLUMNS.get(kind)
    rows = [_standing_row(display, s, bool(column)) for s in info.standings[:limit]]
    podium: dict[int, list[str]] = {}
    for standing in info.standings if display.phase is TournamentPhase.FINISHED else ():
        status = display.entrant(standing.entrant_id).status
        has_played = not display.settings.is_arena or standing.won + standing.drawn + standing.lost
        if standing.place <= 3 and has_played and status is not EntrantStatus.DISQUALIFIED:
            podium.setdefault(standing.place, []).append(display.name(standing.entrant_id))
    return {
        "t": display,
        "standings": rows,
        "teams": [(display.settings.teams[team.team], team) for team in info.teams],
        "absent": display.names_with(EntrantStatus.ABSENT),
        "podium": sorted(podium.items()),
        "tie_breaks": _(labels.TIE_BREAKS[kind]),
        "tie_break_column": _(column) if column else "",
        "has_reset": kind is TournamentFormat.DOUBLE,
    }


def _standing_row(display: TournamentDisplay, s: Standing, has_tie_break: bool) -> StandingRow:
    is_resting = display.info.clock and display.entrant(s.entrant_id).is_resting
    absence = departure(display, s.entrant_id) or (_("resting") if is_resting else "")
    remark = " · ".join(filter(None, (display.team_of(s.entrant_id), absence)))
    name, is_arena = display.name(s.entrant_id), display.settings.is_arena
    record = Record(replace(s, place=0), name, remark, display.url, has_tie_break, is_arena)
    return StandingRow(str(s.entrant_id), str(s.place), record)


def departure(display: TournamentDisplay, entrant_id: int) -> str:
    """Return "withdrew" or "disqualified", translated, or an empty string for anyone else."""
    status = display.entrant(entrant_id).status
    is_gone = status in (EntrantStatus.WITHDRAWN, EntrantStatus.DISQUALIFIED)
    return _(labels.STATUSES[status]) if is_gone else ""


def entrant_rows(display: TournamentDisplay, start: int = 0) -> list[EntrantRow]:
    needs_check_in, is_open = display.settings.needs_check_in, display.phase is TournamentPhase.OPEN
    return [
        EntrantRow(
            id=entrant.id,
            seed=entrant.seed,
            name=display.name(entrant.id),
            status=status_of(display, entrant.id),
            url=display.url,
            shows_status=needs_check_in or not entrant.seed,
            may_check_in=is_open and needs_check_in and entrant.status is EntrantStatus.JOINED,
            is_removable=is_open,
        )
        for entrant in display.info.entrants[start:]
    ]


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
            "series": display.title_of(entry.key),
            "text": _(labels.LOG_MESSAGES[entry.act])
            % {"name": display.name(entry.entrant_id) or "…"},
            "by": display.player(entry.actor_id) if entry.actor_id else "",
            "note": entry.note,
        }
        for entry in display.info.log[:limit]
    ]
