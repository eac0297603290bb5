"""The steps that changes to a room are made of. All run inside a transaction."""

from uuid import uuid4

from django.db.models import QuerySet

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.lobby import RoomChanged, RoomInfo, Stage, room_topic
from fliperama.contracts.matches import Fixture, MatchRequested
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.lobby import codes
from fliperama.services.lobby.models import Room, Seat


def find(code: str, among: QuerySet[Room]) -> Room:
    room = among.filter(code=codes.tidy(code)).first()
    if room is None:
        raise Refusal(Reason.NO_SUCH_ROOM)
    return room


def lock(code: str) -> Room:
    return find(code, Room.objects.select_for_update())


def require_open(room: Room) -> None:
    if room.stage != Stage.OPEN:
        raise Refusal(Reason.ROOM_BUSY)


def require_host(room: Room, actor: Actor) -> None:
    if room.host_id != actor.player_id:
        raise Refusal(Reason.NOT_HOST)


def announce(room: Room) -> RoomInfo:
    room.save()
    bus.push(room_topic(room.code), RoomChanged(room.code))
    return room.info()


def request_match(room: Room) -> None:
    info = room.info()
    if not info.is_full:
        raise Refusal(Reason.SEATS_EMPTY)
    room.stage, room.match_id = Stage.STARTING, uuid4()
    room.seats.update(wants_rematch=False)
    occupants = tuple(seat.occupant for seat in info.seats if seat.occupant)
    fixture = Fixture(room.match_id, room.game, room.mode, room.options, info.kind, occupants)
    bus.publish(MatchRequested(fixture))


def vacate(room: Room, seats: QuerySet[Seat]) -> None:
    """Empty the seats. Another player takes over from a host who left; the last one out closes."""
    if seats.update(player_id=None):
        room.seats.update(wants_rematch=False)
    players = [seat.player_id for seat in room.seats.all() if seat.player_id]
    if not players:
        close(room)
        return
    if room.host_id not in players:
        room.host_id = players[0]
    announce(room)


def close(room: Room) -> None:
    bus.push(room_topic(room.code), RoomChanged(room.code))
    room.delete()
