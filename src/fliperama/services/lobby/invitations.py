"""Inviting a named player to a room, and telling the host what came of it."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import after_outage, every, handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.lobby import ListInvitations
from fliperama.contracts.matches import Kind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.social import (
    Answer,
    AnswerInvitation,
    InvitationSent,
    Invite,
)
from fliperama.services.lobby import answers, blocks, changes
from fliperama.services.lobby.models import Invitation, MergedGuest, Room

INVITATIONS_A_MINUTE = 30
KEPT = timedelta(days=1)


@handles(Invite)
def invite(request: Invite) -> None:
    request = replace(request, player_id=MergedGuest.current_id(request.player_id))
    blocks.require_welcome(request.actor, request.player_id)
    with transaction.atomic():
        room, now = changes.lock(request.code, request.actor), timezone.now()
        changes.require_host(room, request.actor)
        if room.kind != Kind.ONLINE:
            raise Refusal(Reason.ROOM_FULL)
        sent = Invitation.objects.filter(host_id=room.host_id)
        if sent.filter(sent_at__gt=now - timedelta(minutes=1)).count() >= INVITATIONS_A_MINUTE:
            raise Refusal(Reason.TOO_FAST)
        if sent.filter(code=room.code, guest_id=request.player_id, answer=Answer.PENDING).exists():
            return
        room.members.filter(player_id=request.player_id, is_removed=True).delete()
        invitation = Invitation.objects.create(
            code=room.code,
            host_id=room.host_id,
            guest_id=request.player_id,
            expires_at=now + timedelta(seconds=settings.INVITATION_S),
        )
        bus.publish(InvitationSent(invitation.id, room.code, room.host_id, request.player_id))
        changes.settle(room)


@handles(AnswerInvitation)
def answer_invitation(request: AnswerInvitation) -> str:
    actor = request.actor
    waiting = Invitation.objects.filter(
        id=request.invitation_id,
        guest_id=actor.player_id,
        answer=Answer.PENDING,
        expires_at__gt=timezone.now(),
    ).exclude(host_id__in=blocks.if_available(actor).either_way)
    with transaction.atomic():
        # The room is locked before the invitation, as it is when the room closes.
        room = Room.objects.select_for_update().filter(code__in=waiting.values("code")).first()
        invitation = waiting.select_for_update().first()
        if room is None or invitation is None:
            raise Refusal(Reason.NO_SUCH_INVITATION)
        answers.close(invitation, _come_in(actor, room) if request.accepts else Answer.DECLINED)
    return invitation.code


@handles(ListInvitations)
def list_invitations(request: ListInvitations) -> list[tuple[UUID, Answer]]:
    room = changes.find(request.code, Room.objects.all())
    changes.require_host(room, request.actor)
    latest = Invitation.objects.filter(code=room.code).order_by("-sent_at")[:10]
    return [(invitation.guest_id, Answer(invitation.answer)) for invitation in latest]


@after_outage("lobby")
def extend_invitations(lost: timedelta) -> None:
    Invitation.objects.filter(answer=Answer.PENDING).update(expires_at=F("expires_at") + lost)


@every(seconds=1, is_deadline=True)
def expire_invitations() -> None:
    overdue = Invitation.objects.filter(answer=Answer.PENDING, expires_at__lte=timezone.now())
    if overdue.exists():  # Looking takes no lock, and there is seldom anything to do.
        with transaction.atomic():
            answers.close_pending(overdue, Answer.EXPIRED)


@every(seconds=3600, is_deadline=True)
def forget_old_invitations() -> None:
    Invitation.objects.filter(expires_at__lt=timezone.now() - KEPT).delete()


def _come_in(actor: Actor, room: Room) -> Answer:
    changes.pace(actor)
    changes.enter(room, actor.player_id)
    wants_seat = actor.role >= Role.PLAYER and not room.seats_of(actor.player_id).exists()
    seat = changes.free_seats(room).first()
    if wants_seat and seat:
        changes.sit(room, seat, actor.player_id)
    changes.settle(room)
    return Answer.FULL if wants_seat and not seat else Answer.ACCEPTED
