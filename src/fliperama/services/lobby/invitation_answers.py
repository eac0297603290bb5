"""Records an invitation's answer, and tells the host and the invited player."""

from django.db.models import QuerySet

from fliperama import bus
from fliperama.contracts.lobby import RoomChanged, room_topic
from fliperama.contracts.social import InvitationAnswered, InvitationStatus
from fliperama.services.lobby.models import Invitation


def close(invitation: Invitation, answer: InvitationStatus) -> None:
    invitation.answer = answer
    invitation.save()
    code = invitation.code
    bus.publish(
        InvitationAnswered(invitation.id, code, invitation.host_id, invitation.guest_id, answer)
    )
    bus.push(room_topic(code), RoomChanged(code))


def close_pending(invitations: QuerySet[Invitation], answer: InvitationStatus) -> None:
    for invitation in (
        invitations.filter(answer=InvitationStatus.PENDING).select_for_update().order_by("id")
    ):
        close(invitation, answer)
