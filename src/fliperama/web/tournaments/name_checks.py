"""Checks a list of names against the arcade's players and a tournament's entrants."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import FindPlayers
from fliperama.contracts.tournaments.settings import MAX_NICKNAME_LENGTH
from fliperama.contracts.tournaments.state import EntrantStatus
from fliperama.web.tournaments.display import TournamentDisplay
from fliperama.web.tournaments.entrant_list import name_key

MAX_SHOWN_LENGTH = 60


@dataclass
class CheckedNames:
    """A list of names, sorted into those that can be added and those that cannot."""

    player_ids: list[UUID] = field(default_factory=list)
    nicknames: list[str] = field(default_factory=list)
    faults: dict[str, list[str]] = field(default_factory=dict)
    """Names, by what is wrong with them."""

    @property
    def count(self) -> int:
        return len(self.player_ids) + len(self.nicknames)

    def reject(self, name: str, fault: str) -> None:
        self.faults.setdefault(fault, []).append(name[:MAX_SHOWN_LENGTH])


def find_players(names: frozenset[str]) -> dict[str, UUID]:
    return bus.ask(FindPlayers(frozenset(name for name in names if len(name) <= MAX_SHOWN_LENGTH)))


def check(display: TournamentDisplay, names: Sequence[str], only_invites: bool) -> CheckedNames:
    is_party = display.settings.is_party
    players = {} if is_party else find_players(frozenset(names))
    inside = {EntrantStatus.JOINED, EntrantStatus.CHECKED_IN}
    if only_invites:
        inside.add(EntrantStatus.INVITED)
    entered = {
        entrant.player_id or name_key(entrant.nickname)
        for entrant in display.info.entrants
        if entrant.status in inside
    }
    checked, seen = CheckedNames(), set()
    for name in names:
        who = players.get(name) or name_key(name)
        if who in seen:
            checked.reject(name, _("Repeated in the list:"))
        elif who in entered:
            checked.reject(name, _("Already in the tournament:"))
        elif isinstance(who, UUID):
            checked.player_ids.append(who)
        elif not is_party:
            checked.reject(name, _("No player has these names:"))
        elif len(name) > MAX_NICKNAME_LENGTH:
            checked.reject(name, _("Longer than 30 characters:"))
        else:
            checked.nicknames.append(name)
        seen.add(who)
    return checked
