"""Rooms that play a song from the library, and so share it with everyone in them."""

from django.db.models import Q

from fliperama import bus
from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Mode
from fliperama.contracts.lobby import Company, GetCompany, RoomInfo
from fliperama.contracts.matches import Kind
from fliperama.contracts.songs import GetTrack, LendTrack, TracksRemoved
from fliperama.contracts.tracks import Track
from fliperama.services.lobby import changes
from fliperama.services.lobby.models import Member, Room, Seat


def for_new_room(actor: Actor, mode: Mode, options: dict[str, int], kind: Kind) -> Track | None:
    track_id = mode.track_id(options)
    if track_id is None:
        return None
    if kind is Kind.ONLINE:
        return bus.ask(LendTrack(actor, track_id, frozenset({actor.player_id})))
    return bus.ask(GetTrack(actor, track_id))


def for_room(actor: Actor, room: RoomInfo, options: dict[str, int]) -> Track | None:
    track_id = find_game(room.game).mode(room.mode).track_id(options)
    if track_id is None or (room.track and room.track.id == track_id):
        return room.track if track_id else None
    return bus.ask(LendTrack(actor, track_id, room.player_ids))


@handles(GetCompany)
def get_company(request: GetCompany) -> Company:
    places = Member.objects.filter(player_id=request.actor.player_id, is_removed=False)
    rooms = Room.objects.filter(id__in=places.values("room_id"))
    seated = Seat.objects.filter(~Q(player_id=None), room__in=rooms).values_list("player_id")
    found = list(rooms.values_list("host_id", "track"))
    return Company(
        frozenset(player_id for player_id, *_ in (*found, *seated) if player_id),
        frozenset(track["song_id"] for _, track in found if track),
    )


@consumes(TracksRemoved, "lobby")
def drop_removed_tracks(event: TracksRemoved) -> None:
    for room in (
        Room.objects.select_for_update().filter(track__song_id=event.song_id).order_by("id")
    ):
        drop(room)
        changes.settle(room)


def drop(room: Room) -> None:
    room.options = find_game(room.game).mode(room.mode).without_track(room.options)
    room.track = None
    room.seats.update(wants_rematch=False)
