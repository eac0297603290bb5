"""A room's material: choosing it, sharing it with the room's members, and losing it."""

from fliperama import bus
from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Mode
from fliperama.contracts.lobby import ChangeOptions, GetRoomSharing, RoomInfo, RoomSharing
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.material import GetMaterial, MaterialRef, MaterialRemoved, ShareMaterial
from fliperama.services.lobby import room_changes
from fliperama.services.lobby.models import Member, Room


def for_new_room(
    actor: Actor, mode: Mode, options: dict[str, int], kind: MatchKind
) -> MaterialRef | None:
    material_id = mode.material_id(options)
    if material_id is None:
        return None
    if kind is MatchKind.ONLINE:
        return bus.ask(ShareMaterial(actor, material_id, frozenset({actor.player_id})))
    return bus.ask(GetMaterial(actor, material_id))


def for_room(request: ChangeOptions, room: RoomInfo, options: dict[str, int]) -> MaterialRef | None:
    actor, mode = request.actor, find_game(room.game).mode(room.mode)
    if request.rules and request.rules.is_public and not room.rules.is_public:
        # A member who shared their material with a private room has not shared it with the public.
        return for_new_room(actor, mode, options, room.kind)
    material_id = mode.material_id(options)
    if material_id is None:
        return None
    if room.material and room.material.id == material_id:
        return room.material
    return bus.ask(ShareMaterial(actor, material_id, room.sharing_ids))


@handles(GetRoomSharing)
def get_room_sharing(request: GetRoomSharing) -> RoomSharing:
    memberships = Member.objects.filter(player_id=request.actor.player_id, is_removed=False)
    rooms = Room.objects.filter(id__in=memberships.values("room_id"))
    players = rooms.filter(has_been_public=False).values_list("host_id", "seats__player_id")
    return RoomSharing(
        frozenset(player_id for pair in players for player_id in pair if player_id),
        frozenset(ref["source_id"] for ref in rooms.values_list("material", flat=True) if ref),
    )


@consumes(MaterialRemoved, "lobby")
def drop_removed_material(event: MaterialRemoved) -> None:
    rooms = Room.objects.select_for_update().filter(material__source_id=event.source_id)
    for room in rooms.order_by("id"):
        drop(room)
        room_changes.save_and_announce(room)


def drop(room: Room) -> None:
    """The room goes back to the game's default material."""
    room.options = find_game(room.game).mode(room.mode).without_material(room.options)
    room.material = None
    room.seats.update(wants_rematch=False)
