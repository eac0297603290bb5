"""Checks a list of names against the arcade's players and a tournament's entrants."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import FindPlayers
from fliperama.contracts.tournaments import MAX_NICKNAME_LENGTH, EntrantStatus, EntryMode
from fliperama.web.tournaments.display_names import TournamentLabels
from fliperama.web.tournaments.entrant_list import name_key

MAX_SHOWN_LENGTH = 60


@dataclass
class CheckedNames:
    player_ids: list[UUID] = field(default_factory=list)
    nicknames: list[str] = field(default_factory=list)
    faults: dict[str, list[str]] = field(default_factory=dict)
    """Names, by what is wrong with them."""

    @property
    def count(self) -> int:
        return len(self.player_ids) + len(self.nicknames)

    def object_to(self, name: str, fault: str) -> None:
        self.faults.setdefault(fault, []).append(name[:MAX_SHOWN_LENGTH])


def find_players(names: frozenset[str]) -> dict[str, UUID]:
    return bus.ask(FindPlayers(frozenset(name for name in names if len(name) <= MAX_SHOWN_LENGTH)))


def check(roster: TournamentLabels, names: Sequence[str], only_invites: bool) -> CheckedNames:
    is_party = roster.plan.entry is EntryMode.PARTY
    players = {} if is_party else find_players(frozenset(names))
    inside = {
        EntrantStatus.JOINED,
        EntrantStatus.CHECKED_IN,
        *([EntrantStatus.INVITED] if only_invites else []),
    }
    entered = {
        entrant.player_id or name_key(entrant.nickname)
        for entrant in roster.info.entrants
        if entrant.status in inside
    }
    admissions, seen = CheckedNames(), set()
    for name in names:
        who = players.get(name) or name_key(name)
        if who in seen:
            admissions.object_to(name, _("Repeated in the list:"))
        elif who in entered:
            admissions.object_to(name, _("Already in the tournament:"))
        elif isinstance(who, UUID):
            admissions.player_ids.append(who)
        elif not is_party:
            admissions.object_to(name, _("No player has these names:"))
        elif len(name) > MAX_NICKNAME_LENGTH:
            admissions.object_to(name, _("Longer than 30 characters:"))
        else:
            admissions.nicknames.append(name)
        seen.add(who)
    return admissions
