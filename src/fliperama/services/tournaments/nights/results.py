"""Reads each person's result from the tournament of an item that is over."""

from collections import defaultdict
from uuid import UUID

from fliperama.contracts.catalogue import games
from fliperama.contracts.tournaments.nights import FigureRecord
from fliperama.contracts.tournaments.state import DecidedBy, EntrantStatus, SeriesMatch
from fliperama.services.tournaments.nights.awards import highest
from fliperama.services.tournaments.nights.table import (
    DRAWN,
    LOST,
    WON,
    ItemResult,
    places_by,
    points_for,
)
from fliperama.services.tournaments.views.base import TournamentView

Played = list[tuple[SeriesMatch, int]]
"""Someone's matches, each with their side in it."""


def results_of(view: TournamentView) -> list[ItemResult]:
    """There is none for whoever neither played nor beat anyone, or was disqualified."""
    info, played = view.info, _matches_by_entrant(view)
    entrants = {who.id: who for who in info.entrants}
    met = (s for s in view.all_series() if s.how is not DecidedBy.BYE)
    winners = {
        series.sides[series.winner].entrant_id for series in met if series.winner is not None
    }
    merits: dict[UUID, tuple[int, ...]] = {}
    matches: dict[UUID, Played] = {}
    for standing in info.standings:
        who = entrants[standing.entrant_id]
        has_taken_part = played[who.id] or who.id in winners
        if who.player_id and has_taken_part and who.status is not EntrantStatus.DISQUALIFIED:
            merits[who.player_id], matches[who.player_id] = (-standing.place,), played[who.id]
    game_id, places = info.summary.settings.game, places_by(merits)
    return [
        ItemResult(
            player_id=who,
            place=place,
            points=points_for(place, len(places)),
            outcomes="".join(_outcome(match, side) for match, side in matches[who]),
            records=_records(game_id, matches[who]),
        )
        for who, place in places.items()
    ]


def winning_teams(view: TournamentView) -> list[str]:
    names = view.tournament.settings.teams
    return [names[team.team] for team in view.info.teams if team.place == 1 and team.points]


def _matches_by_entrant(view: TournamentView) -> defaultdict[int | None, Played]:
    counted = [
        (match, series.sides)
        for series in view.all_series()
        for match in series.matches
        if match.scores and not match.is_overruled
    ]
    played: defaultdict[int | None, Played] = defaultdict(list)
    for match, sides in sorted(counted, key=lambda each: each[0].finished_at):
        for number, side in enumerate(sides):
            played[side.entrant_id].append((match, number))
    return played


def _outcome(match: SeriesMatch, side: int) -> str:
    return DRAWN if match.winner is None else WON if match.winner == side else LOST


def _records(game_id: str, matches: Played) -> tuple[FigureRecord, ...]:
    figures = games()[game_id].figures if game_id in games() else ()
    values = (
        FigureRecord(game_id, figure.id, match.figures[side].get(figure.id, 0))
        for figure in figures
        if figure.over_matches == "highest"
        for match, side in matches
    )
    return tuple(highest(values))
