"""Inviting a named player to a room, and telling the host what came of it."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.lobby import ListInvitations
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.social import (
    AnswerInvitation,
    InvitationSent,
    InvitationStatus,
    Invite,
)
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.rate_limits import RateLimiter
from fliperama.runtime.uptime import after_outage
from fliperama.services.lobby import blocks, invitation_answers, room_changes
from fliperama.services.lobby.models import Invitation, MergedGuest, Room

INVITATIONS_PER_HOST = RateLimiter("invitations", 30, 60)
INVITATIONS_KEPT = timedelta(days=1)


@handles(Invite)
def invite(request: Invite) -> None:
    request = replace(request, player_id=MergedGuest.current_id(request.player_id))
    blocks.require_not_blocked(request.actor, request.player_id)
    with transaction.atomic():
        room, now = room_changes.lock(request.code, request.actor), timezone.now()
        room_changes.require_host(room, request.actor)
        if room.kind != MatchKind.ONLINE:
            raise Refusal(Reason.ROOM_FULL)
        sent = Invitation.objects.filter(host_id=room.host_id)
        if sent.filter(
            code=room.code, guest_id=request.player_id, answer=InvitationStatus.PENDING
        ).exists():
            return
        INVITATIONS_PER_HOST.spend(room.host_id)
        room.members.filter(player_id=request.player_id, is_removed=True).delete()
        invitation = Invitation.objects.create(
            code=room.code,
            host_id=room.host_id,
            guest_id=request.player_id,
            expires_at=now + timedelta(seconds=settings.INVITATION_S),
        )
        bus.publish(InvitationSent(invitation.id, room.code, room.host_id, request.player_id))
        room_changes.save_and_announce(room)


@handles(AnswerInvitation)
def answer_invitation(request: AnswerInvitation) -> str:
    actor = request.actor
    waiting = Invitation.objects.filter(
        id=request.invitation_id,
        guest_id=actor.player_id,
        answer=InvitationStatus.PENDING,
        expires_at__gt=timezone.now(),
    ).exclude(host_id__in=blocks.if_available(actor).either_way)
    if request.accepts:
        room_changes.require_known_rules(
            actor, Room.objects.filter(code__in=waiting.values("code"))
        )
    with transaction.atomic():
        # The room is locked before the invitation, as it is when the room closes.
        room = Room.objects.select_for_update().filter(code__in=waiting.values("code")).first()
        invitation = waiting.select_for_update().first()
        if room is None or invitation is None:
            raise Refusal(Reason.NO_SUCH_INVITATION)
        invitation_answers.close(
            invitation, _accept(actor, room) if request.accepts else InvitationStatus.DECLINED
        )
    return invitation.code


@handles(ListInvitations)
def list_invitations(request: ListInvitations) -> list[tuple[UUID, InvitationStatus]]:
    room = room_changes.find(request.code, Room.objects.all())
    room_changes.require_host(room, request.actor)
    latest = Invitation.objects.filter(code=room.code).order_by("-sent_at")[:10]
    return [(invitation.guest_id, InvitationStatus(invitation.answer)) for invitation in latest]


@after_outage("lobby")
def extend_invitations(lost: timedelta) -> None:
    Invitation.objects.filter(answer=InvitationStatus.PENDING).update(
        expires_at=F("expires_at") + lost
    )


@every(seconds=1, is_deadline=True)
def expire_invitations() -> None:
    overdue = Invitation.objects.filter(
        answer=InvitationStatus.PENDING, expires_at__lte=timezone.now()
    )
    if overdue.exists():  # Looking takes no lock, and there is seldom anything to do.
        with transaction.atomic():
            invitation_answers.close_pending(overdue, InvitationStatus.EXPIRED)


@every(seconds=3600, is_deadline=True)
def forget_old_invitations() -> None:
    Invitation.objects.filter(expires_at__lt=timezone.now() - INVITATIONS_KEPT).delete()


def _accept(actor: Actor, room: Room) -> InvitationStatus:
    room_changes.limit_rate(actor)
    room_changes.enter(room, actor.player_id)
    wants_seat = actor.role >= Role.PLAYER and not room.seats_of(actor.player_id).exists()
    seat = room_changes.free_seats(room).first()
    if wants_seat and seat:
        room_changes.sit(room, seat, actor.player_id)
    room_changes.save_and_announce(room)
    return InvitationStatus.FULL if wants_seat and not seat else InvitationStatus.ACCEPTED
