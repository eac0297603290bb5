"""Lets an account see, and play on in, the matches of a guest who has been merged into it.

A stored match keeps the guest's id, since a host in another process may be running it.
"""

from uuid import UUID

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
    return with_accounts(match, MergedGuest.accounts_of(players_in(match)))


def id_in_match(match_id: UUID, player_id: UUID) -> UUID:
    """The id by which the match's host knows the player."""
    merges = select(Merge, MergedGuest, "player_id = %s", player_id)
    if not (owners := {merge.guest_id: player_id for merge in merges}):
        return player_id
    return next(iter(guests_to_replace(Match.objects.get(id=match_id).info(), owners)), player_id)
