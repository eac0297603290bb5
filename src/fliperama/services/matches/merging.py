"""Lets an account see, and play on in, the matches of a guest who has been merged into it.

A stored match keeps the guest's id, since a host in another process may be running it.
"""

from uuid import UUID

from msgspec.structs import replace

from fliperama.bus import consumes
from fliperama.contracts.accounts import GuestLoggedIn
from fliperama.contracts.matches import MatchInfo
from fliperama.contracts.merging import guests_to_replace, players_in, with_accounts
from fliperama.runtime.merged_guests import Merge
from fliperama.runtime.plain_sql import select
from fliperama.services.matches.models import Match, MergedGuest


@consumes(GuestLoggedIn, "matches")
def merge_guest(event: GuestLoggedIn) -> None:
    if event.guest_id != event.player_id:
        MergedGuest.add(event.guest_id, event.player_id)


def as_shown(match: MatchInfo) -> MatchInfo:
    """The match with each merged guest replaced by their account."""
    if terms := match.fixture.raid:
        host_id = MergedGuest.accounts_of([terms.host_id]).get(terms.host_id, terms.host_id)
        match = replace(match, fixture=replace(match.fixture, raid=replace(terms, host_id=host_id)))
    return with_accounts(match, MergedGuest.accounts_of(players_in(match)))


def guests_of(player_id: UUID) -> list[UUID]:
    return [merge.guest_id for merge in select(Merge, MergedGuest, "player_id = %s", player_id)]


def id_in_match(match_id: UUID, player_id: UUID) -> UUID:
    """The id by which the match's host knows the player."""
    if not (owners := dict.fromkeys(guests_of(player_id), player_id)):
        return player_id
    return next(iter(guests_to_replace(Match.objects.get(id=match_id).info(), owners)), player_id)
