"""Starting a room's match, and following it until the room is open again."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.lobby import AskRematch, RoomInfo, RoomStage, StartMatch
from fliperama.contracts.matches import (
    Fixture,
    LineupChanged,
    MatchFinished,
    MatchInfo,
    MatchRefused,
    MatchStarted,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.plain_sql import select_one
from fliperama.services.lobby import material, merging, room_changes
from fliperama.services.lobby.models import Room


@handles(StartMatch)
@transaction.atomic
def start_match(request: StartMatch) -> RoomInfo:
    room = room_changes.lock(request.code, request.actor)
    room_changes.require_host(room, request.actor)
    if room.stage == RoomStage.OPEN:  # A second click finds the match already under way.
        room_changes.request_match(room)
    return room_changes.save_and_announce(room)


@handles(AskRematch)
@transaction.atomic
def ask_rematch(request: AskRematch) -> RoomInfo:
    room = room_changes.lock(request.code, request.actor)
    request.actor.require(Role.PLAYER)
    seats = room.seats_of(request.actor.player_id)
    if not seats.exists():
        raise Refusal(Reason.NOT_SEATED)
    if room.stage == RoomStage.OPEN and room.info().is_full:
        seats.update(wants_rematch=True)
        if not room.seats.filter(bot_level="", wants_rematch=False).exists():
            room_changes.request_match(room)
    return room_changes.save_and_announce(room)


@consumes(MatchStarted, "lobby")
def match_started(event: MatchStarted) -> None:
    room = _room_of(event.match_id)
    if room and room.stage == RoomStage.STARTING:  # The finish may have overtaken the start.
        room.stage = RoomStage.PLAYING
        room_changes.save_and_announce(room)


@consumes(MatchRefused, "lobby")
def match_refused(event: MatchRefused) -> None:
    if room := _room_of(event.match_id):
        room.stage, room.match_id = RoomStage.OPEN, None
        if event.reason is Reason.NO_SUCH_MATERIAL:
            material.drop(room)
        room_changes.save_and_announce(room)


@consumes(LineupChanged, "lobby")
def lineup_changed(event: LineupChanged) -> None:
    room = _room_of(event.lineup.match_id)
    if room and room.stage != RoomStage.OPEN:
        _seat_as(room, event.lineup)
        room_changes.save_and_announce(room)


@consumes(MatchFinished, "lobby")
def match_finished(event: MatchFinished) -> None:
    room, outcome = _room_of(event.fixture.match_id), event.outcome
    if room is None:
        return
    room.stage = RoomStage.OPEN
    _seat_as(room, MatchInfo(event.fixture, outcome, outcome.substitutions).lineup)
    for seat in room.seats.filter(number__in=outcome.gone):
        if seat.player_id:
            room_changes.leave(room, seat.player_id)
    if outcome.result:
        _let_the_winner_stay(room, outcome.result.ranks)
    room_changes.save_and_announce(room)


def _seat_as(room: Room, lineup: Fixture) -> None:
    for number, who in enumerate(merging.current_lineup(lineup).occupants):
        room.seats.filter(number=number).update(
            player_id=who.player_id, bot_level=who.bot_level or ""
        )
        if who.player_id:
            room.members.filter(player_id=who.player_id).update(queued_at=None)


def _let_the_winner_stay(room: Room, ranks: tuple[int, ...]) -> None:
    """As many losers as there are people waiting go to the back of the queue."""
    info = room.info()
    beaten = [seat for seat in room.seats.all() if ranks[seat.number] > 1]
    beaten.sort(key=lambda seat: seat.player_id in info.members)
    for seat in beaten[: len(info.queue)]:
        if seat.player_id:
            room.members.filter(player_id=seat.player_id).update(queued_at=timezone.now())
        room.seats.filter(id=seat.id).update(player_id=None, bot_level="")


def _room_of(match_id: UUID) -> Room | None:
    return select_one(Room, "match_id = %s", match_id, for_update=True)
