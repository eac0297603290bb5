"""What every viewer of a tournament sees alike: podium, calls, bracket, standings and log."""

from datetime import datetime
from functools import lru_cache
from uuid import UUID

import msgspec
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from fliperama.contracts.tournaments import (
    EntrantStatus,
    SeriesStatus,
    TournamentFormat,
    TournamentInfo,
    TournamentPhase,
)
from fliperama.web.tournaments import bracket, labels
from fliperama.web.tournaments.display_names import TournamentLabels

LOG_LINES = 30
UNDER_WAY = (SeriesStatus.CALLED, SeriesStatus.LIVE)


def drawn(roster: TournamentLabels, template: str, round_number: int = 0) -> str:
    """Every open page asks after every change, so it is drawn once for them all."""
    shared = msgspec.structs.replace(
        roster.info,
        ends_at=None,
        may_manage=False,
        is_followed=False,
        own_entrant_id=None,
        is_removed=False,
    )
    facts = msgspec.json.encode((shared, sorted(roster.players.items())))
    return _drawn(facts, template, round_number, get_language())


@lru_cache(maxsize=16)
def _drawn(facts: bytes, template: str, round_number: int, _language: str) -> str:
    info, players = msgspec.json.decode(facts, type=tuple[TournamentInfo, list[tuple[UUID, str]]])
    roster = TournamentLabels(info, dict(players))
    context = {
        **results(roster),
        "under_way": [bracket.card(roster, s) for s in info.series if s.progress in UNDER_WAY],
        "trees": bracket.trees(roster),
        "group": bracket.group_round(roster, round_number),
        "entrants": entrant_rows(roster),
        "log": log_rows(roster, LOG_LINES),
        "has_older_log": len(info.log) > LOG_LINES,
    }
    return render_to_string(template, context)


def results(roster: TournamentLabels) -> dict[str, object]:
    info, form = roster.info, roster.plan.format
    rows = [
        (standing, roster.name(standing.entrant_id), departure(roster, standing.entrant_id))
        for standing in info.standings
    ]
    honoured = [
        row
        for row in rows
        if roster.entrant(row[0].entrant_id).status is not EntrantStatus.DISQUALIFIED
    ]
    steps = [
        (place, [name for standing, name, _gone in honoured if standing.place == place])
        for place in (1, 2, 3)
    ]
    column = labels.TIE_BREAK_COLUMNS.get(form)
    return {
        "t": roster,
        "standings": rows,
        "absent": roster.names_with(EntrantStatus.ABSENT),
        "podium": [step for step in steps if step[1]]
        if roster.phase is TournamentPhase.FINISHED
        else [],
        "tie_breaks": _(labels.TIE_BREAKS[form]),
        "tie_break_column": _(column) if column else "",
        "has_reset": form is TournamentFormat.DOUBLE,
    }


def departure(roster: TournamentLabels, entrant_id: int) -> str:
    status = roster.entrant(entrant_id).status
    return (
        _(labels.STATUSES[status])
        if status in (EntrantStatus.WITHDRAWN, EntrantStatus.DISQUALIFIED)
        else ""
    )


def entrant_rows(roster: TournamentLabels) -> list[tuple[object, ...]]:
    return [(e, roster.name(e.id), status_of(roster, e.id)) for e in roster.info.entrants]


def status_of(roster: TournamentLabels, entrant_id: int) -> str:
    """Before the start, whether they have checked in. After it, how they have fared."""
    status, standing = roster.entrant(entrant_id).status, roster.standings.get(entrant_id)
    if status not in (EntrantStatus.JOINED, EntrantStatus.CHECKED_IN):
        return _(labels.STATUSES[status])
    if standing is None:
        return _(labels.STATUSES[status if roster.plan.needs_check_in else EntrantStatus.JOINED])
    if roster.phase is TournamentPhase.FINISHED:
        return _("winner") if standing.place == 1 else _("finished")
    if standing.is_out:
        return _("eliminated")
    return (
        _(labels.STATUSES[EntrantStatus.JOINED])
        if roster.phase is TournamentPhase.CANCELLED
        else _("still in")
    )


def log_rows(roster: TournamentLabels, most: int | None = None) -> list[dict[str, datetime | str]]:
    return [
        {
            "at": line.at,
            "series": roster.title(roster.series[line.key]) if line.key in roster.series else "",
            "text": _(labels.ACTS[line.act]) % {"name": roster.name(line.entrant_id) or "…"},
            "by": roster.player(line.actor_id) if line.actor_id else "",
            "note": line.note,
        }
        for line in roster.info.log[:most]
    ]
