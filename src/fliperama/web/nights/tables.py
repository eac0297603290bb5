"""A night's table, podium, awards and programme, for its pages and its report."""

from collections import defaultdict
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama.contracts.tournaments.nights import ItemInfo, ItemStatus, NightStanding
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.web.exports import Cell, DataTable
from fliperama.web.nights import labels
from fliperama.web.nights.sources import NightDisplay


class TableRow(NamedTuple):
    player_id: UUID
    place: int
    name: str
    points: int
    up: int
    down: int
    """By how many places the latest item moved them."""


class ItemRow(NamedTuple):
    item: ItemInfo
    outline: str
    status: str
    winners: str
    teams: str


def results_context(night: NightDisplay, limit: int | None) -> dict[str, Any]:
    podium: defaultdict[int, list[str]] = defaultdict(list)
    for standing in night.board.table if night.phase is TournamentPhase.FINISHED else ():
        if standing.place <= 3:
            podium[standing.place].append(night.player(standing.player_id))
    return {
        "night": night,
        "podium": sorted(podium.items()),
        "awards": [(labels.of_award(a), night.player(a.player_id)) for a in night.board.awards],
        "table": [_table_row(night, standing) for standing in night.board.table[:limit]],
        "programme": programme(night),
    }


def programme(night: NightDisplay) -> list[ItemRow]:
    return [
        ItemRow(
            item=item,
            outline=labels.outline(item.plan),
            status=_(labels.ITEM_STATUSES[item.status]),
            winners=", ".join(map(night.player, item.winner_ids)),
            teams=", ".join(item.winning_teams),
        )
        for item in night.board.items
    ]


def for_report(night: NightDisplay) -> list[DataTable]:
    item_columns = {"item": _("Item"), "outline": _("What is played"), "status": _("Status")}
    item_columns |= {
        "winner": _("Winner"),
        "team": _("Winning team"),
        "tournament": _("Tournament"),
    }
    item_rows = [
        [
            row.item.plan.name,
            row.outline,
            row.status,
            row.winners,
            row.teams,
            row.item.tournament,
        ]
        for row in programme(night)
    ]
    award_columns = {"award": _("Award"), "name": _("Name"), "value": _("For")}
    honours = ((labels.of_award(a), night.player(a.player_id)) for a in night.board.awards)
    award_rows = [[honour.title, name, honour.value] for honour, name in honours]
    return [
        _standings(night),
        DataTable("programme", _("Programme"), item_columns, item_rows),
        DataTable("awards", _("Awards"), award_columns, award_rows),
    ]


def _standings(night: NightDisplay) -> DataTable:
    """Those who came and played no match are listed last, so that it serves as a register too."""
    played = [item for item in night.board.items if item.status is ItemStatus.DONE]
    columns = {"place": _("Place"), "name": _("Name"), "points": _("Night points")}
    for number, item in enumerate(played, 1):
        name = {"item": item.plan.name}
        columns[f"item_{number}_place"] = _("Place in %(item)s") % name
        columns[f"item_{number}_points"] = _("Points from %(item)s") % name
    columns |= {"won": _("Matches won"), "drawn": _("Drawn"), "lost": _("Matches lost")}
    rows: list[list[Cell]] = []
    for s in night.board.table:
        scores = {score.item_id: (score.place, score.points) for score in s.scores}
        cells = (cell for item in played for cell in scores.get(item.id, (None, None)))
        rows.append([s.place, night.player(s.player_id), s.points, *cells, s.won, s.drawn, s.lost])
    blanks = [None] * (len(columns) - 2)
    rows += (
        [None, night.player(who), *blanks] for who in night.people if who not in night.standings
    )
    return DataTable("standings", _("Night table"), columns, rows)


def _table_row(night: NightDisplay, s: NightStanding) -> TableRow:
    gained = (s.previous_place or s.place) - s.place
    return TableRow(
        s.player_id, s.place, night.player(s.player_id), s.points, max(0, gained), max(0, -gained)
    )
