"""Opening, finding, setting up and closing rooms."""

from contextlib import suppress
from datetime import timedelta

import msgspec
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.career import day_of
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
    RoomStage,
    RuleChanges,
)
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import GetProgress
from fliperama.runtime.bot_rules import require_known
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.plain_sql import select
from fliperama.runtime.uptime import after_outage
from fliperama.services.lobby import material, presence, room_changes
from fliperama.services.lobby.models import Member, Room, Seat, present_members

MAX_ROOMS_PER_HOST = 20
MAX_LISTED = 100
IDLE_ROOMS_KEPT = timedelta(hours=6)


class RoomRef(msgspec.Struct, array_like=True):
    room_id: int


@handles(OpenRoom)
def open_room(request: OpenRoom) -> RoomInfo:
    request.actor.require(Role.PLAYER)
    game, player_id = find_game(request.game), request.actor.player_id
    mode = game.mode(request.mode)
    offered = {
        MatchKind.SOLO: mode.seats == 1,
        MatchKind.AI: mode.seats > 1 and request.bot_level in game.bot_levels,
        MatchKind.LOCAL: mode.shares_screen,
        MatchKind.ONLINE: mode.seats > 1,
    }
    if not (request.kind is MatchKind.AI if mode.rival else offered[request.kind]):
        raise Refusal(Reason.BAD_OPTIONS)
    options = _unlocked_options(request.actor, game.id, mode.id, request.options)
    chosen = material.for_new_room(request.actor, mode, options, request.kind)
    if request.actor.is_bot:
        require_known(game.extensions(mode.id, options, chosen), [player_id])
    with transaction.atomic():
        room_changes.limit_rate(request.actor)
        _make_space(request.actor)
        room = room_changes.create(game.id, mode.id, options, request.kind, player_id)
        room.material = msgspec.to_builtins(chosen)
        if request.kind is MatchKind.LOCAL:
            room_changes.free_seats(room).update(player_id=player_id)
        elif request.kind is MatchKind.AI:
            level = mode.rival(options) if mode.rival else request.bot_level
            room_changes.free_seats(room).update(bot_level=level)
        if request.kind is MatchKind.ONLINE:
            room.is_public = request.is_public
        else:
            room_changes.request_match(room)
        return room_changes.save_and_announce(room)


@handles(GetRoom)
def get_room(request: GetRoom) -> RoomInfo:
    return room_changes.find(request.code, Room.objects.all()).info()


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
    # Every page asks, and most players are in no room, which is much cheaper to find out.
    if not any(select(RoomRef, table, "player_id = %s LIMIT 1", me) for table in (Member, Seat)):
        return []
    is_queued = Q(members__player_id=me, members__queued_at__isnull=False)
    rooms = Room.objects.filter(Q(seats__player_id=me) | Q(host_id=me) | is_queued).distinct()
    rooms = rooms.filter(Q(kind=MatchKind.ONLINE) | ~Q(stage=RoomStage.OPEN)).order_by(
        "-changed_at"
    )
    return _infos(rooms, MAX_ROOMS_PER_HOST)


@handles(ListPublicRooms)
def list_public_rooms(request: ListPublicRooms) -> list[RoomInfo]:
    rooms = Room.objects.filter(is_public=True, host_id__in=presence.online())
    return _infos(rooms.order_by("stage", "-created_at"), MAX_LISTED)


@handles(ChangeOptions)
def change_options(request: ChangeOptions) -> RoomInfo:
    """Other services are asked before the room is locked, so it starts over if the room changes."""
    while True:
        seen = room_changes.find(request.code, Room.objects.all())
        options = _unlocked_options(
            request.actor, seen.game, seen.mode, seen.options | request.options
        )
        room_changes.require_host(seen, request.actor)
        info = seen.info()
        chosen = material.for_room(request, info, options)
        seated = [seat.occupant.player_id for seat in info.seats if seat.occupant]
        needed = find_game(seen.game).extensions(seen.mode, options, chosen)
        require_known(needed, [*seated, *info.queue])
        with transaction.atomic():
            room = room_changes.lock(request.code, request.actor)  # Its rate limit bounds the loop.
            if (room.options, room.is_public) != (seen.options, seen.is_public):
                continue
            room_changes.require_host(room, request.actor)
            room_changes.require_open(room)
            room.options, room.material = options, msgspec.to_builtins(chosen)
            if rival := find_game(room.game).mode(room.mode).rival:
                room.seats.exclude(bot_level="").update(bot_level=rival(options))
            if request.rules and room.kind == MatchKind.ONLINE:
                _change_rules(room, request.rules)
            if room.is_rated and find_game(room.game).mode(room.mode).is_assisted(options):
                raise Refusal(Reason.ASSISTED)
            room.seats.update(wants_rematch=False)  # Nobody has agreed to these terms yet.
            return room_changes.save_and_announce(room)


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
    if lost > timedelta(minutes=1):  # A shorter outage is not worth locking every room for.
        Room.objects.update(changed_at=F("changed_at") + lost)


@every(seconds=600, is_deadline=True)
@transaction.atomic
def close_idle_rooms() -> None:
    idle = Room.objects.filter(
        stage=RoomStage.OPEN, changed_at__lt=timezone.now() - IDLE_ROOMS_KEPT
    )
    for room in idle.select_for_update().order_by("id"):
        room_changes.close(room)


def _infos(rooms: QuerySet[Room], limit: int) -> list[RoomInfo]:
    found = list(rooms.prefetch_related("seats")[:limit])
    members = present_members(*found) if found else {}
    return [room.info(members[room.id]) for room in found]


def _unlocked_options(
    actor: Actor, game_id: str, mode: str, chosen: dict[str, int]
) -> dict[str, int]:
    game = find_game(game_id)
    today = {
        option.id: day_of(timezone.now()) for option in game.mode(mode).options if option.is_day
    }
    options = game.mode(mode).checked_options(chosen | today)
    try:
        progress = bus.ask(GetProgress(actor.player_id)).get(game.id, {})
    except Refusal:  # While `stats` is down, what needs no unlocking can still be played.
        with suppress(Refusal):
            return game.career.admit({}, mode, options)
        raise
    return game.career.admit(progress, mode, options)


def _make_space(host: Actor) -> None:
    """At the limit of rooms, the host leaves the idle one that changed longest ago."""
    hosted = Room.objects.filter(host_id=host.player_id)
    if hosted.count() < MAX_ROOMS_PER_HOST:
        return
    room = hosted.filter(stage=RoomStage.OPEN).select_for_update().order_by("changed_at").first()
    if room is None:
        raise Refusal(Reason.TOO_MANY_ROOMS)
    room_changes.leave(room, host.player_id)
    room_changes.save_and_announce(room)
