"""Takes a banned player out of rooms, quick match and invitations."""

from django.db.models import Q

from fliperama.bus import consumes
from fliperama.contracts.accounts import PlayerBanned
from fliperama.contracts.social import InvitationStatus
from fliperama.services.lobby import invitation_answers, room_changes
from fliperama.services.lobby.models import Invitation, Member, Room, Seeker


@consumes(PlayerBanned, "lobby")
def remove_banned_player(event: PlayerBanned) -> None:
    """In a running match they count as a missing player, and the seat is freed when it ends."""
    banned = event.player_id
    Seeker.objects.filter(player_id=banned).delete()
    memberships = Member.objects.filter(player_id=banned, is_removed=False).values("room_id")
    for room in Room.objects.select_for_update().order_by("id").filter(id__in=memberships):
        room_changes.leave(room, banned)
        room_changes.save_and_announce(room)
    invitations = Invitation.objects.filter(Q(host_id=banned) | Q(guest_id=banned))
    invitation_answers.close_pending(invitations, InvitationStatus.CANCELLED)
