"""Opening, finding, joining and leaving rooms."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from fliperama import bus
from fliperama.bus import consumes, every, handles
from fliperama.contracts.accounts import Actor, GuestLoggedIn
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import (
    ChangeOptions,
    FindRoomOfMatch,
    GetRoom,
    JoinRoom,
    LeaveRoom,
    ListMyRooms,
    OpenRoom,
    RoomInfo,
    Stage,
)
from fliperama.contracts.matches import Kind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import GetProgress
from fliperama.services.lobby import changes, codes
from fliperama.services.lobby.models import Room, Seat

MOST_ROOMS_A_HOST = 20
IDLE_ROOMS_KEPT = timedelta(hours=6)


@handles(OpenRoom)
def open_room(request: OpenRoom) -> RoomInfo:
    game = find_game(request.game)
    mode = game.mode(request.mode)
    offered = {
        Kind.SOLO: mode.seats == 1,
        Kind.AI: mode.seats > 1 and request.bot_level in game.bot_levels,
        Kind.LOCAL: mode.shares_screen,
        Kind.ONLINE: mode.seats > 1,
    }
    if not offered[request.kind]:
        raise Refusal(Reason.BAD_OPTIONS)
    options = _admitted(request.actor, game.id, mode.id, request.options)
    with transaction.atomic():
        _make_space(request.actor)
        room = Room.objects.create(
            code=_unused_code(),
            game=game.id,
            mode=mode.id,
            options=options,
            kind=request.kind,
            host_id=request.actor.player_id,
        )
        _seat(room, request, mode.seats)
        if request.kind is not Kind.ONLINE:
            changes.request_match(room)
        return changes.announce(room)


@handles(GetRoom)
def get_room(request: GetRoom) -> RoomInfo:
    return changes.find(request.code, Room.objects.all()).info()


@handles(FindRoomOfMatch)
def find_room_of_match(request: FindRoomOfMatch) -> RoomInfo | None:
    rooms = Room.objects.filter(seats__player_id=request.actor.player_id)
    room = rooms.filter(match_id=request.match_id).first()
    return room.info() if room else None


@handles(ListMyRooms)
def list_my_rooms(request: ListMyRooms) -> list[RoomInfo]:
    rooms = Room.objects.filter(seats__player_id=request.actor.player_id).distinct()
    rooms = rooms.filter(Q(kind=Kind.ONLINE) | ~Q(stage=Stage.OPEN)).order_by("-changed_at")
    return [room.info() for room in rooms.prefetch_related("seats")[:MOST_ROOMS_A_HOST]]


@handles(JoinRoom)
@transaction.atomic
def join_room(request: JoinRoom) -> RoomInfo:
    room = changes.lock(request.code)
    if room.seats_of(request.actor.player_id).exists():
        return room.info()
    seat = room.seats.filter(player_id=None, bot_level="").first()
    if seat is None:
        raise Refusal(Reason.ROOM_FULL)
    seat.player_id = request.actor.player_id
    seat.save()
    return changes.announce(room)


@handles(LeaveRoom)
@transaction.atomic
def leave_room(request: LeaveRoom) -> None:
    room = changes.lock(request.code)
    seats = room.seats_of(request.actor.player_id)
    if seats.exists():
        changes.require_open(room)
        changes.vacate(room, seats)


@handles(ChangeOptions)
def change_options(request: ChangeOptions) -> RoomInfo:
    room = changes.find(request.code, Room.objects.all())
    options = _admitted(request.actor, room.game, room.mode, request.options)
    with transaction.atomic():
        room = changes.lock(request.code)
        changes.require_host(room, request.actor)
        changes.require_open(room)
        room.options = options
        room.seats.update(wants_rematch=False)  # Nobody has agreed to these terms yet.
        return changes.announce(room)


@consumes(GuestLoggedIn, "lobby")
def hand_over_seats(event: GuestLoggedIn) -> None:
    """Someone who logs in while waiting in a room keeps their place, under their own name."""
    seated = Seat.objects.filter(player_id=event.guest_id).values("room_id")
    for room in Room.objects.select_for_update().filter(id__in=seated, stage=Stage.OPEN):
        if event.guest_id != event.player_id and room.seats_of(event.player_id).exists():
            changes.vacate(room, room.seats_of(event.guest_id))
            continue
        room.seats_of(event.guest_id).update(player_id=event.player_id)
        if room.host_id == event.guest_id:
            room.host_id = event.player_id
        changes.announce(room)


@every(seconds=600)
@transaction.atomic
def close_idle_rooms() -> None:
    idle = Room.objects.filter(stage=Stage.OPEN, changed_at__lt=timezone.now() - IDLE_ROOMS_KEPT)
    for room in idle.select_for_update():
        changes.close(room)


def _admitted(actor: Actor, game_id: str, mode: str, chosen: dict[str, int]) -> dict[str, int]:
    game = find_game(game_id)
    progress = bus.ask(GetProgress(actor.player_id)).get(game.id, {})
    return game.career.admit(progress, mode, game.mode(mode).checked_options(chosen))


def _seat(room: Room, request: OpenRoom, seats: int) -> None:
    for number in range(seats):
        seat = Seat(room=room, number=number)
        if number == 0 or request.kind is Kind.LOCAL:
            seat.player_id = request.actor.player_id
        elif request.kind is Kind.AI:
            seat.bot_level = request.bot_level or ""
        seat.save()


def _make_space(host: Actor) -> None:
    """At the limit, close the host's stalest room that nobody else is in and nothing runs in."""
    hosted = Room.objects.filter(host_id=host.player_id)
    if hosted.count() < MOST_ROOMS_A_HOST:
        return
    for room in hosted.filter(stage=Stage.OPEN).select_for_update().order_by("changed_at"):
        if not room.seats.exclude(player_id=None).exclude(player_id=host.player_id).exists():
            changes.close(room)
            return
    raise Refusal(Reason.TOO_MANY_ROOMS)


def _unused_code() -> str:
    while Room.objects.filter(code=(code := codes.new_code())).exists():
        pass
    return code
