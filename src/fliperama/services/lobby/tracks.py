"""Rooms that play a song from the library, and so share it with everyone in them."""

from fliperama import bus
from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Mode
from fliperama.contracts.lobby import ChangeOptions, GetRoomSharing, RoomInfo, RoomSharing
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.songs import GetTrack, LendTrack, TracksRemoved
from fliperama.contracts.tracks import Track
from fliperama.services.lobby import room_changes
from fliperama.services.lobby.models import Member, Room


def for_new_room(
    actor: Actor, mode: Mode, options: dict[str, int], kind: MatchKind
) -> Track | None:
    track_id = mode.track_id(options)
    if track_id is None:
        return None
    if kind is MatchKind.ONLINE:
        return bus.ask(LendTrack(actor, track_id, frozenset({actor.player_id})))
    return bus.ask(GetTrack(actor, track_id))


def for_room(request: ChangeOptions, room: RoomInfo, options: dict[str, int]) -> Track | None:
    actor, mode = request.actor, find_game(room.game).mode(room.mode)
    if request.rules and request.rules.is_public and not room.rules.is_public:
        return for_new_room(actor, mode, options, room.kind)  # It was not lent to the public.
    track_id = mode.track_id(options)
    if track_id is None or (room.track and room.track.id == track_id):
        return room.track if track_id else None
    return bus.ask(LendTrack(actor, track_id, room.lender_ids))


@handles(GetRoomSharing)
def get_company(request: GetRoomSharing) -> RoomSharing:
    places = Member.objects.filter(player_id=request.actor.player_id, is_removed=False)
    rooms = Room.objects.filter(id__in=places.values("room_id"))
    players = rooms.filter(has_been_public=False).values_list("host_id", "seats__player_id")
    return RoomSharing(
        frozenset(player_id for pair in players for player_id in pair if player_id),
        frozenset(track["song_id"] for track in rooms.values_list("track", flat=True) if track),
    )


@consumes(TracksRemoved, "lobby")
def drop_removed_tracks(event: TracksRemoved) -> None:
    for room in (
        Room.objects.select_for_update().filter(track__song_id=event.song_id).order_by("id")
    ):
        drop(room)
        room_changes.settle(room)


def drop(room: Room) -> None:
    room.options = find_game(room.game).mode(room.mode).without_track(room.options)
    room.track = None
    room.seats.update(wants_rematch=False)
