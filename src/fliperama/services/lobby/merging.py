"""Gives a merged guest's memberships, friends and invitations to their account."""

from uuid import UUID

from django.db.models import Q

from fliperama import bus
from fliperama.bus import consumes
from fliperama.contracts.accounts import GuestLoggedIn, player_topic
from fliperama.contracts.matches import Fixture, MatchInfo
from fliperama.contracts.merging import players_in, with_accounts
from fliperama.contracts.social import FriendListChanged, InvitationStatus
from fliperama.runtime.locks import advisory_lock
from fliperama.services.lobby import invitation_answers, room_changes
from fliperama.services.lobby.models import (
    Friendship,
    Invitation,
    Member,
    MergedGuest,
    Presence,
    Room,
    Seat,
    Seeker,
)


@consumes(GuestLoggedIn, "lobby")
def merge_guest(event: GuestLoggedIn) -> None:
    guest_id, player_id = event.guest_id, event.player_id
    if guest_id == player_id:
        return
    MergedGuest.add(guest_id, player_id)
    is_in = Q(id__in=Member.objects.filter(player_id=guest_id).values("room_id"))
    is_seated = Q(id__in=Seat.objects.filter(player_id=guest_id).values("room_id"))
    for room in Room.objects.select_for_update().order_by("id").filter(is_in | is_seated):
        _move_membership(room, guest_id, player_id)
    _move_invitations(guest_id, player_id)
    _move_friendships(guest_id, player_id)
    Seeker.objects.filter(player_id=guest_id).delete()
    Presence.objects.filter(player_id=guest_id).delete()


def current_lineup(lineup: Fixture) -> Fixture:
    """Replaces merged guests with their accounts, in a match that began before the merge."""
    match = MatchInfo(lineup, None)
    return with_accounts(match, MergedGuest.accounts_of(players_in(match))).fixture


def _move_membership(room: Room, guest_id: UUID, player_id: UUID) -> None:
    """If both are in the room, the account keeps its own seat, or else takes the guest's."""
    guest, account = (room.members.filter(player_id=who).first() for who in (guest_id, player_id))
    if not room.seats_of(player_id).exists():
        room.seats_of(guest_id).update(player_id=player_id)
    if guest and account:
        if not guest.is_removed and not account.is_removed:
            account.first_epoch = min(account.first_epoch, guest.first_epoch)
            account.queued_at = account.queued_at or guest.queued_at
        guest.delete()
    elif guest:
        guest.player_id, account = player_id, guest
    if account:
        account.queued_at = None if room.seats_of(player_id).exists() else account.queued_at
        account.save()
    if room.host_id == guest_id:
        room.host_id = player_id
    room_changes.save_and_announce(room)


def _move_invitations(guest_id: UUID, player_id: UUID) -> None:
    Invitation.objects.filter(host_id=guest_id).update(host_id=player_id)
    Invitation.objects.filter(guest_id=guest_id).update(guest_id=player_id)
    to_themselves = Invitation.objects.filter(host_id=player_id, guest_id=player_id)
    invitation_answers.close_pending(to_themselves, InvitationStatus.CANCELLED)
    to_themselves.delete()


def _move_friendships(guest_id: UUID, player_id: UUID) -> None:
    advisory_lock(f"friends:{player_id}")
    requests = Friendship.objects.filter(Q(player_id=guest_id) | Q(other_id=guest_id))
    affected = set()
    for friendship in requests.filter(is_withdrawn=False):
        one, other = (
            player_id if who == guest_id else who
            for who in (friendship.player_id, friendship.other_id)
        )
        if one != other:
            fields = {"is_withdrawn": False, "asked_at": friendship.asked_at}
            Friendship.objects.update_or_create(fields, player_id=one, other_id=other)
        affected |= {one, other}
    requests.delete()
    for who in affected:
        bus.push(player_topic(who), FriendListChanged())
