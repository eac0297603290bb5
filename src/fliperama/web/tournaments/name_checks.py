"""Works out whom a GM's list or group would add to a tournament."""

from collections import Counter
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Actor, LookUpNames
from fliperama.contracts.groups import ListMemberIds
from fliperama.contracts.name_matching import MatchNames
from fliperama.contracts.tournaments.state import EntrantStatus, TournamentInfo
from fliperama.web.roster.form import RosterForm

MAX_NAMESAKES_SHOWN = 6


def check_nicknames(info: TournamentInfo, roster: RosterForm) -> tuple[str, ...]:
    """Return the confirmed names, and mark those that are in already, as after a second click."""
    names = tuple(roster.confirmed or ())
    entered = {entrant.nickname.casefold() for entrant in info.entrants}
    for name in names:
        if name.casefold() in entered:
            roster.reject(name, _("Already in the tournament. For a namesake, add an initial."))
    return names


def check_players(
    actor: Actor, info: TournamentInfo, roster: RosterForm, only_invites: bool
) -> tuple[tuple[UUID, ...], bool]:
    """Return the players whom the confirmed names mean, and whether any name means nobody."""
    counts = Counter(roster.confirmed or ())
    matches = bus.ask(MatchNames(actor, frozenset(counts)))
    entered, chosen = _entered(info, only_invites), list[UUID]()
    for name, count in counts.items():
        found = matches[name]
        if not found:
            roster.reject(name, _("No player has this name."))
        elif len(found) > count:
            shown = bus.ask(LookUpNames(frozenset(found[:MAX_NAMESAKES_SHOWN]))).values()
            message = _("Several players have this name. Type one of these: %(names)s")
            roster.reject(name, message % {"names": ", ".join(sorted(shown))})
        elif entered.issuperset(found):
            roster.reject(name, _("Already in the tournament."))
        elif len(found) < count or set(found) & set(chosen):
            roster.reject(name, _("This player is in the list more than once."))
        else:
            chosen += (who for who in found if who not in entered)
    return tuple(chosen), not all(matches.values())


def members_to_add(
    actor: Actor, info: TournamentInfo, group_id: UUID, only_invites: bool
) -> tuple[UUID, ...]:
    entered = _entered(info, only_invites)
    return tuple(who for who in bus.ask(ListMemberIds(actor, group_id)) if who not in entered)


def _entered(info: TournamentInfo, only_invites: bool) -> set[UUID | None]:
    inside = {EntrantStatus.JOINED, EntrantStatus.CHECKED_IN}
    if only_invites:
        inside.add(EntrantStatus.INVITED)
    return {entrant.player_id for entrant in info.entrants if entrant.status in inside}
