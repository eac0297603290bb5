"""What to call the occupant of each seat."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import (
    NAMES_TOPIC,
    LookUpAvatars,
    LookUpNames,
    NameRule,
    NamesChanged,
)
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Game, Mode
from fliperama.contracts.matches import Fixture, MatchKind, Occupant
from fliperama.contracts.messages import Refusal
from fliperama.contracts.tournaments.controls import GetNameRule
from fliperama.contracts.tournaments.nights import is_event_code

Item = TypeVar("Item")

NAME_CHANGES = (NAMES_TOPIC, NamesChanged)
"""What a live source that has names in it watches."""


class Person(NamedTuple):
    """A player as lists and chat show them."""

    id: UUID
    name: str
    """Empty for a deleted player."""
    avatar: str


def rule_of(code: str) -> NameRule:
    """An event's rule for names, which an outage must not lift. A room has none."""
    if not is_event_code(code):
        return NameRule.ANY
    try:
        return bus.ask(GetNameRule(code.upper()))
    except Refusal:
        return NameRule.MADE_UP


def look_up_people(
    player_ids: Iterable[UUID | None], rule: NameRule = NameRule.ANY
) -> dict[UUID, Person]:
    ids = frozenset(filter(None, player_ids))
    if not ids:
        return {}
    names, avatars = bus.ask(LookUpNames(ids, rule)), bus.ask(LookUpAvatars(ids))
    return {who: Person(who, names.get(who, ""), avatars[who]) for who in sorted(ids)}


class PlayerNames:
    """Asks `accounts` once for all the players that a page shows."""

    def __init__(
        self, players: Iterable[UUID | Occupant | None], rule: NameRule = NameRule.ANY
    ) -> None:
        ids = (who.player_id if isinstance(who, Occupant) else who for who in players)
        wanted = frozenset(filter(None, ids))
        self.rule = rule
        self.known = bus.ask(LookUpNames(wanted, rule)) if wanted else {}

    @classmethod
    def among(cls, people: dict[UUID, Person]) -> "PlayerNames":
        """The names of people who have been looked up already."""
        names = cls(())
        names.known = {who: person.name for who, person in people.items()}
        return names

    def of(self, player_id: UUID) -> str:
        return self.known.get(player_id) or _("Deleted player")

    def of_seats(
        self, game: Game[Any], kind: MatchKind, occupants: Sequence[Occupant | None]
    ) -> list[str]:
        """An empty seat has an empty name."""
        if kind is MatchKind.LOCAL:
            return [_("Player %(number)d") % {"number": n + 1} for n in range(len(occupants))]
        return [self._of(game, who) if who else "" for who in occupants]

    def of_fixture(self, fixture: Fixture) -> list[str]:
        names = self.of_seats(find_game(fixture.game), fixture.kind, fixture.occupants)
        return [nickname or name for name, nickname in zip_longest(names, fixture.nicknames)]

    def _of(self, game: Game[Any], who: Occupant) -> str:
        if who.player_id:
            return self.of(who.player_id)
        return bot_name(game, str(who.bot_level), who.bot_number)


def bot_name(game: Game[Any], level: str, number: int = 0) -> str:
    name = game.rivals.get(level) or _("%(level)s AI") % {
        "level": _(game.bot_levels.get(level, level))
    }
    return f"{name} {number}" if number else name


def in_teams(mode: Mode, by_seat: Sequence[Item]) -> list[list[Item]]:
    pairs = list(zip(mode.teams, by_seat, strict=True))
    return [[item for team, item in pairs if team == wanted] for wanted in sorted(set(mode.teams))]


def team_names(mode: Mode, seat_names: Sequence[str]) -> list[str]:
    """A name for each team."""
    return [" & ".join(name or "…" for name in team) for team in in_teams(mode, seat_names)]
