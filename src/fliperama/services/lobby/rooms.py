"""Opening, finding, setting up and closing rooms."""

from contextlib import suppress
from datetime import timedelta

import msgspec
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from fliperama import bus
from fliperama.bus import after_outage, every, handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import (
    PUBLIC_ROOMS_TOPIC,
    ChangeOptions,
    FindRoomOfMatch,
    GetRoom,
    ListMyRooms,
    ListPublicRooms,
    OpenRoom,
    PublicRoomsChanged,
    RoomInfo,
    RuleChanges,
    Stage,
)
from fliperama.contracts.matches import Kind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import GetProgress
from fliperama.services.lobby import changes, presence, tracks
from fliperama.services.lobby.models import Room

MOST_ROOMS_A_HOST = 20
MOST_LISTED = 100
IDLE_ROOMS_KEPT = timedelta(hours=6)


@handles(OpenRoom)
def open_room(request: OpenRoom) -> RoomInfo:
    request.actor.require(Role.PLAYER)
    game, player_id = find_game(request.game), request.actor.player_id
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
    track = tracks.for_new_room(request.actor, mode, options, request.kind)
    with transaction.atomic():
        changes.pace(request.actor)
        _make_space(request.actor)
        room = changes.create(game.id, mode.id, options, request.kind, player_id)
        room.track = msgspec.to_builtins(track)
        if request.kind is Kind.LOCAL:
            changes.free_seats(room).update(player_id=player_id)
        elif request.kind is Kind.AI:
            changes.free_seats(room).update(bot_level=request.bot_level)
        if request.kind is Kind.ONLINE:
            room.is_public = request.is_public
        else:
            changes.request_match(room)
        return changes.settle(room)


@handles(GetRoom)
def get_room(request: GetRoom) -> RoomInfo:
    return changes.find(request.code, Room.objects.all()).info()


@handles(FindRoomOfMatch)
def find_room_of_match(request: FindRoomOfMatch) -> RoomInfo | None:
    room = Room.objects.filter(
        matches__match_id=request.match_id,
        members__player_id=request.actor.player_id,
        members__is_removed=False,
        members__first_epoch__lte=F("matches__epoch"),
    ).first()
    return room.info() if room else None


@handles(ListMyRooms)
def list_my_rooms(request: ListMyRooms) -> list[RoomInfo]:
    me = request.actor.player_id
    is_queued = Q(members__player_id=me, members__queued_at__isnull=False)
    rooms = Room.objects.filter(Q(seats__player_id=me) | Q(host_id=me) | is_queued).distinct()
    rooms = rooms.filter(Q(kind=Kind.ONLINE) | ~Q(stage=Stage.OPEN)).order_by("-changed_at")
    return _infos(rooms, MOST_ROOMS_A_HOST)


@handles(ListPublicRooms)
def list_public_rooms(request: ListPublicRooms) -> list[RoomInfo]:
    rooms = Room.objects.filter(is_public=True, host_id__in=presence.online())
    return _infos(rooms.order_by("stage", "-created_at"), MOST_LISTED)


@handles(ChangeOptions)
def change_options(request: ChangeOptions) -> RoomInfo:
    """Other services are asked before the room is locked, so it starts over if the room changes."""
    while True:
        seen = changes.find(request.code, Room.objects.all())
        options = _admitted(request.actor, seen.game, seen.mode, seen.options | request.options)
        changes.require_host(seen, request.actor)
        track = tracks.for_room(request, seen.info(), options)
        with transaction.atomic():
            room = changes.lock(request.code, request.actor)  # Its rate limit bounds the loop.
            if (room.options, room.is_public) != (seen.options, seen.is_public):
                continue
            changes.require_host(room, request.actor)
            changes.require_open(room)
            room.options, room.track = options, msgspec.to_builtins(track)
            if request.rules and room.kind == Kind.ONLINE:
                _change_rules(room, request.rules)
            if room.is_rated and find_game(room.game).mode(room.mode).is_assisted(options):
                raise Refusal(Reason.ASSISTED)
            room.seats.update(wants_rematch=False)  # Nobody has agreed to these terms yet.
            return changes.settle(room)


def _change_rules(room: Room, rules: RuleChanges) -> None:
    if rules.is_rated and room.seats.exclude(bot_level="").exists():
        raise Refusal(Reason.RATED)
    if rules.is_public not in (None, room.is_public):
        room.is_public = not room.is_public
        if room.is_public:
            room.match_id = None  # Whoever knows it can read the private match's report.
            room.epoch += 1
        else:
            bus.push(PUBLIC_ROOMS_TOPIC, PublicRoomsChanged())
    if rules.is_rated is not None:
        room.is_rated = rules.is_rated
    room.on_absence = rules.on_absence or room.on_absence


@after_outage("lobby")
def keep_rooms_longer(lost: timedelta) -> None:
    if lost > timedelta(minutes=1):  # Less is not worth locking every room for.
        Room.objects.update(changed_at=F("changed_at") + lost)


@every(seconds=600, is_deadline=True)
@transaction.atomic
def close_idle_rooms() -> None:
    idle = Room.objects.filter(stage=Stage.OPEN, changed_at__lt=timezone.now() - IDLE_ROOMS_KEPT)
    for room in idle.select_for_update().order_by("id"):
        changes.close(room)


def _infos(rooms: QuerySet[Room], most: int) -> list[RoomInfo]:
    return [room.info() for room in rooms.prefetch_related("seats", "members")[:most]]


def _admitted(actor: Actor, game_id: str, mode: str, chosen: dict[str, int]) -> dict[str, int]:
    game = find_game(game_id)
    options = game.mode(mode).checked_options(chosen)
    try:
        progress = bus.ask(GetProgress(actor.player_id)).get(game.id, {})
    except Refusal:  # Without `stats`, what is open to a newcomer can still be played.
        with suppress(Refusal):
            return game.career.admit({}, mode, options)
        raise
    return game.career.admit(progress, mode, options)


def _make_space(host: Actor) -> None:
    """At the limit, the host leaves their stalest room that nothing runs in."""
    hosted = Room.objects.filter(host_id=host.player_id)
    if hosted.count() < MOST_ROOMS_A_HOST:
        return
    room = hosted.filter(stage=Stage.OPEN).select_for_update().order_by("changed_at").first()
    if room is None:
        raise Refusal(Reason.TOO_MANY_ROOMS)
    changes.depart(room, host.player_id)
    changes.settle(room)
