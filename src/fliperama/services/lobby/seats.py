"""Who is in a room, who sits where, and who waits to play the winner."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.codes import normalise
from fliperama.contracts.lobby import (
    EnterRoom,
    GetMembership,
    JoinRoom,
    LeaveRoom,
    ListMemberships,
    Membership,
    RemoveMember,
    RoomInfo,
    SeatBot,
    SetQueued,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.social import InvitationStatus
from fliperama.services.lobby import blocks, invitation_answers, room_changes
from fliperama.services.lobby.models import Member, Room


@handles(EnterRoom)
def enter_room(request: EnterRoom) -> RoomInfo:
    with _entered(request.code, request.actor) as (room, _):
        return room_changes.save_and_announce(room)


@handles(JoinRoom)
def join_room(request: JoinRoom) -> RoomInfo:
    request.actor.require(Role.PLAYER)
    room_changes.require_known_rules(
        request.actor, Room.objects.filter(code=normalise(request.code))
    )
    with _entered(request.code, request.actor) as (room, member):
        if request.seat is None and room.seats_of(member.player_id).exists():
            return room.info()
        free = room_changes.free_seats(room)
        seat = (free if request.seat is None else free.filter(number=request.seat)).first()
        if seat is None:
            raise Refusal(Reason.ROOM_FULL)
        room_changes.sit(room, seat, member.player_id)
        return room_changes.save_and_announce(room)


@handles(SetQueued)
def set_queued(request: SetQueued) -> RoomInfo:
    request.actor.require(Role.PLAYER)
    if request.is_queued:
        room_changes.require_known_rules(
            request.actor, Room.objects.filter(code=normalise(request.code))
        )
    with _entered(request.code, request.actor) as (room, member):
        waits = request.is_queued and not room.seats_of(member.player_id).exists()
        member.queued_at = (member.queued_at or timezone.now()) if waits else None
        member.save()
        return room_changes.save_and_announce(room)


@contextmanager
def _entered(code: str, actor: Actor) -> Iterator[tuple[Room, Member]]:
    """A transaction in which the room is locked and the actor is one of its members."""
    own_blocks = blocks.if_available(actor)
    with transaction.atomic():
        room = room_changes.lock(code, actor)
        is_newcomer = not room.members.filter(player_id=actor.player_id).exists()
        if is_newcomer and room.host_id in own_blocks.blocked_by:
            raise Refusal(Reason.BLOCKED_BY_HOST)
        if is_newcomer:
            own_blocks.require_none_with(room.host_id)
            # They came by the link, so their invitation must not be left to expire.
            invited = room.invitations().filter(guest_id=actor.player_id)
            invitation_answers.close_pending(invited, InvitationStatus.ACCEPTED)
        yield room, room_changes.enter(room, actor.player_id)


@handles(LeaveRoom)
@transaction.atomic
def leave_room(request: LeaveRoom) -> None:
    room, player_id = room_changes.lock(request.code, request.actor), request.actor.player_id
    if room.seats_of(player_id).exists():
        room_changes.require_open(room)
    if room.members.filter(player_id=player_id, is_removed=False).exists():
        room_changes.leave(room, player_id)
        room_changes.save_and_announce(room)


@handles(RemoveMember)
@transaction.atomic
def remove_member(request: RemoveMember) -> RoomInfo:
    room = room_changes.lock(request.code, request.actor)
    room_changes.require_host(room, request.actor)
    if request.player_id == room.host_id:
        raise Refusal(Reason.YOURSELF)
    if room.seats_of(request.player_id).exists():
        room_changes.require_open(room)
    room_changes.leave(room, request.player_id, is_removed=True)
    return room_changes.save_and_announce(room)


@handles(SeatBot)
@transaction.atomic
def seat_bot(request: SeatBot) -> RoomInfo:
    room = room_changes.lock(request.code, request.actor)
    room_changes.require_host(room, request.actor)
    room_changes.require_open(room)
    game = find_game(room.game)
    if game.mode(room.mode).rival or (request.level and request.level not in game.bot_levels):
        raise Refusal(Reason.BAD_OPTIONS)
    if request.level and room.is_rated:
        raise Refusal(Reason.RATED)
    seat = room.seats.filter(number=request.seat, player_id=None)
    if not seat.update(bot_level=request.level or ""):
        raise Refusal(Reason.ROOM_FULL)
    return room_changes.save_and_announce(room)


@handles(GetMembership)
def get_membership(request: GetMembership) -> Membership:
    room, player_id = room_changes.find(request.code, Room.objects.all()), request.actor.player_id
    found = _memberships(room, room.members.filter(player_id=player_id))
    if not found:
        raise Refusal(Reason.NOT_IN_ROOM)
    return found[player_id]


@handles(ListMemberships)
def list_memberships(request: ListMemberships) -> dict[UUID, Membership]:
    room = room_changes.find(request.code, Room.objects.all())
    return _memberships(room, room.members.all())


def _memberships(room: Room, members: QuerySet[Member]) -> dict[UUID, Membership]:
    teams = find_game(room.game).mode(room.mode).teams
    sides = {seat.player_id: teams[seat.number] for seat in room.seats.all() if seat.player_id}
    room_key = f"{room.code}-{room.id}"

    def team_key(player_id: UUID) -> str | None:
        mates = sorted(mate.hex for mate, team in sides.items() if team == sides.get(player_id))
        key = " ".join([room_key, *mates])
        return sha256(key.encode()).hexdigest()[:32] if len(mates) > 1 else None

    present = members.filter(is_removed=False).values_list("player_id", "first_epoch")
    return {
        player_id: Membership(room_key, team_key(player_id), room.epoch, first_epoch)
        for player_id, first_epoch in present
    }
