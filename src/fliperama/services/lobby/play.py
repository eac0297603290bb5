"""Starting a room's match, and following it until the room is open again."""

from uuid import UUID

from django.db import transaction

from fliperama.bus import consumes, handles
from fliperama.contracts.lobby import AskRematch, RoomInfo, Stage, StartMatch
from fliperama.contracts.matches import MatchFinished, MatchRefused, MatchStarted
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.lobby import changes
from fliperama.services.lobby.models import Room


@handles(StartMatch)
@transaction.atomic
def start_match(request: StartMatch) -> RoomInfo:
    room = changes.lock(request.code)
    changes.require_host(room, request.actor)
    if room.stage == Stage.OPEN:  # A second click finds the match already under way.
        changes.request_match(room)
    return changes.announce(room)


@handles(AskRematch)
@transaction.atomic
def ask_rematch(request: AskRematch) -> RoomInfo:
    room = changes.lock(request.code)
    seats = room.seats_of(request.actor.player_id)
    if not seats.exists():
        raise Refusal(Reason.NOT_SEATED)
    if room.stage == Stage.OPEN and room.info().is_full:
        seats.update(wants_rematch=True)
        if not room.seats.filter(bot_level="", wants_rematch=False).exists():
            changes.request_match(room)
    return changes.announce(room)


@consumes(MatchStarted, "lobby")
def match_started(event: MatchStarted) -> None:
    room = _room_of(event.match_id)
    if room and room.stage == Stage.STARTING:  # The finish may have overtaken the start.
        room.stage = Stage.PLAYING
        changes.announce(room)


@consumes(MatchRefused, "lobby")
def match_refused(event: MatchRefused) -> None:
    if room := _room_of(event.match_id):
        room.stage, room.match_id = Stage.OPEN, None
        changes.announce(room)


@consumes(MatchFinished, "lobby")
def match_finished(event: MatchFinished) -> None:
    if room := _room_of(event.fixture.match_id):
        room.stage = Stage.OPEN
        changes.vacate(room, room.seats.filter(number__in=event.outcome.gone))


def _room_of(match_id: UUID) -> Room | None:
    return Room.objects.select_for_update().filter(match_id=match_id).first()
