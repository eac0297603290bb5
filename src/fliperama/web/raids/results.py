"""A finished raid in words and as a table."""

from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Fixture, MatchInfo
from fliperama.web.exports import Cell, DataTable
from fliperama.web.names import PlayerNames, rule_of


class OwnPart(NamedTuple):
    place: int
    players: int
    figures: dict[str, int]


def seat_names(fixture: Fixture) -> list[str]:
    """Someone who was removed has no name."""
    names = PlayerNames(fixture.occupants, rule_of(fixture.event))
    return [names.of(who.player_id) if who.player_id else "" for who in fixture.occupants]


def verdict_of(match: MatchInfo) -> str:
    if not (match.outcome and match.outcome.result):
        return _("The raid was called off")
    is_won = match.outcome.result.figures[0]["won"]
    return _("The room wins") if is_won else _("The boss wins")


def part_of(match: MatchInfo, player_id: UUID | None) -> OwnPart | None:
    outcome, seats = match.outcome, match.fixture.seats_of(player_id) if player_id else ()
    if not (outcome and (result := outcome.result) and seats) or seats[0] in outcome.gone:
        return None
    players = len(result.ranks) - len(outcome.gone)
    return OwnPart(result.ranks[seats[0]], players, result.figures[seats[0]])


def standings(match: MatchInfo) -> DataTable:
    raid, outcome = find_game(match.fixture.game).require_raid(), match.outcome
    result, names = outcome and outcome.result, seat_names(match.fixture)
    has_teams = bool(result and result.figures[0]["team"])
    columns = {"place": _("Place"), "name": _("Name"), "grade": _("Grade")}
    columns |= {"team": _("Team")} if has_teams else {}
    columns |= {f.id: f"{_(f.label)} ({f.unit})" if f.unit else _(f.label) for f in raid.figures}
    rows: list[list[Cell]] = []
    for seat, figures in enumerate(result.figures if result else ()):
        if outcome and result and seat not in outcome.gone:
            team = [_(raid.teams[figures["team"] - 1])] if has_teams else []
            shown = [figure.shown(figures[figure.id]) for figure in raid.figures]
            grade = raid.grades[figures["grade"]]
            rows.append([result.ranks[seat], names[seat], grade, *team, *shown])
    rows.sort(key=lambda row: int(str(row[0])))
    return DataTable("standings", _("Standings"), columns, rows)
