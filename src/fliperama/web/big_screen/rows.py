"""The lists on the big screen: names, tables, pairings and cards."""

import unicodedata
from collections import defaultdict
from typing import NamedTuple

from fliperama.contracts.tournaments.nights import ItemStatus
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import (
    BracketSection,
    DecidedBy,
    SeriesInfo,
    SeriesStatus,
)
from fliperama.web.nights import labels
from fliperama.web.nights.sources import NightDisplay
from fliperama.web.tournaments.play_parts import ENTERED
from fliperama.web.tournaments.sources import BoardDisplay

ELIMINATIONS = (TournamentFormat.SINGLE, TournamentFormat.DOUBLE)
LAST_ROUNDS = 3
"""Rounds that are over stay on the screen only while it has no more than this."""


class NameRow(NamedTuple):
    id: str
    name: str


class TableRow(NamedTuple):
    id: str
    place: int
    name: str
    score: int
    streak: int = 0
    places_gained: int = 0


class Pairing(NamedTuple):
    names: tuple[str, ...]
    """An entrant who is not yet known has an empty one."""
    winner: int | None


class Card(NamedTuple):
    """An item of the programme, or an award."""

    title: str
    name: str
    detail: str


def entered(display: BoardDisplay) -> list[NameRow]:
    """Newest first."""
    ids = sorted((who.id for who in display.info.entrants if who.status in ENTERED), reverse=True)
    return [NameRow(f"entrant-{who}", display.name(who)) for who in ids]


def attendees(night: NightDisplay) -> list[NameRow]:
    """Newest first."""
    return [NameRow(f"person-{who.hex}", night.player(who)) for who in reversed(night.people)]


def called(display: BoardDisplay) -> list[NameRow]:
    """Those who have yet to press Ready, in alphabetical order."""
    ids = [
        side.entrant_id
        for series in display.under_way
        if series.progress is SeriesStatus.CALLED and not display.settings.is_arena
        for side in series.sides
        if side.entrant_id and not side.is_ready and not display.entrant(side.entrant_id).bot_level
    ]
    return sorted((NameRow(f"called-{who}", display.name(who)) for who in ids), key=_alphabetical)


def still_in(display: BoardDisplay) -> list[NameRow]:
    ids = (standing.entrant_id for standing in display.info.standings if not standing.is_out)
    return sorted((NameRow(f"in-{who}", display.name(who)) for who in ids), key=_alphabetical)


def standings(display: BoardDisplay, limit: int | None = None) -> list[TableRow]:
    """The score is an arena's points, or else the series won."""
    is_arena, has_clock = display.settings.is_arena, display.info.clock is not None
    return [
        TableRow(
            id=f"place-{each.entrant_id}",
            place=each.place,
            name=display.name(each.entrant_id),
            score=each.points if is_arena else each.won,
            streak=each.streak if has_clock else 0,
        )
        for each in display.info.standings[:limit]
    ]


def teams(display: BoardDisplay) -> list[TableRow]:
    names = display.settings.teams
    return [
        TableRow(f"team-{t.team}", t.place, names[t.team], t.points) for t in display.info.teams
    ]


def night_table(night: NightDisplay) -> list[TableRow]:
    return [
        TableRow(
            id=f"night-{each.player_id.hex}",
            place=each.place,
            name=night.player(each.player_id),
            score=each.points,
            places_gained=(each.previous_place or each.place) - each.place,
        )
        for each in night.board.table
    ]


def pairing(display: BoardDisplay, series: SeriesInfo) -> Pairing:
    return Pairing(tuple(display.name(side.entrant_id) for side in series.sides), series.winner)


def last_rounds(display: BoardDisplay) -> list[tuple[str, list[Pairing]]]:
    """The titles and pairings of an elimination's small rounds that somebody has reached."""
    largest = 4 if display.settings.format is TournamentFormat.SINGLE else 2
    rounds: dict[tuple[BracketSection, int], list[SeriesInfo]] = defaultdict(list)
    for series in display.info.series:
        is_small = display.round_sizes[series.section, series.round] <= largest
        if is_small and series.entrant_ids and series.how is not DecidedBy.BYE:
            rounds[series.section, series.round].append(series)
    over = [key for key in rounds if all(s.progress is SeriesStatus.DECIDED for s in rounds[key])]
    oldest = over[: max(0, len(rounds) - LAST_ROUNDS)]
    return [
        (display.round_title(*key), [pairing(display, series) for series in members])
        for key, members in rounds.items()
        if key not in oldest
    ]


def programme(night: NightDisplay) -> list[Card]:
    """The items that are still to come."""
    plans = [item.plan for item in night.board.items if item.status is ItemStatus.WAITING]
    return [
        Card(str(number), plan.name, labels.outline(plan)) for number, plan in enumerate(plans, 1)
    ]


def awards(night: NightDisplay) -> list[Card]:
    honours = ((labels.of_award(award), award.player_id) for award in night.board.awards)
    return [Card(honour.title, night.player(who), honour.value) for honour, who in honours]


def _alphabetical(row: NameRow) -> tuple[str, str]:
    """An accent or a capital does not move a name."""
    letters = unicodedata.normalize("NFKD", row.name.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each)), row.id
