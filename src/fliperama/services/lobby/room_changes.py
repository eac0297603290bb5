"""The shared steps of every change to a room. All run inside a transaction."""

from uuid import UUID, uuid4

from django.db.models import QuerySet

from fliperama import bus
from fliperama.contracts import codes
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import (
    PUBLIC_ROOMS_TOPIC,
    MemberLeft,
    MyRoomsChanged,
    PublicRoomsChanged,
    RoomChanged,
    RoomInfo,
    RoomStage,
    member_topic,
    room_topic,
)
from fliperama.contracts.matches import Fixture, MatchKind, MatchRequested
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.social import InvitationStatus
from fliperama.runtime.bot_rules import require_known
from fliperama.runtime.codes import new_code
from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.lobby import invitation_answers
from fliperama.services.lobby.models import Member, Presence, Room, Seat, present_members

CODE_LENGTH = 6
MAX_MEMBERS = 500
CHANGES_PER_MINUTE = 60


def limit_rate(actor: Actor) -> None:
    """Each change is sent to other people's pages, so changes are rate limited."""
    RateLimiter("room-changes", CHANGES_PER_MINUTE, 60).spend(actor.player_id)


def create(game: str, mode: str, options: dict[str, int], kind: MatchKind, host_id: UUID) -> Room:
    while Room.objects.filter(code=(code := new_code(CODE_LENGTH))).exists():
        pass
    room = Room.objects.create(
        code=code, game=game, mode=mode, options=options, kind=kind, host_id=host_id
    )
    seats = range(find_game(game).mode(mode).seats)
    Seat.objects.bulk_create(Seat(room=room, number=number) for number in seats)
    Member.objects.create(room=room, player_id=host_id)
    room.seats.filter(number=0).update(player_id=host_id)
    return room


def find(code: str, among: QuerySet[Room]) -> Room:
    room = among.filter(code=codes.normalise(code)).first()
    if room is None:
        raise Refusal(Reason.NO_SUCH_ROOM)
    return room


def lock(code: str, actor: Actor) -> Room:
    limit_rate(actor)
    return find(code, Room.objects.select_for_update())


def require_known_rules(actor: Actor, rooms: QuerySet[Room]) -> None:
    """For a bot that is about to take a seat. Unlike the rest, this runs outside a transaction."""
    for room in rooms if actor.is_bot else ():
        require_known(room.info().extensions, [actor.player_id])


def require_open(room: Room) -> None:
    if room.stage != RoomStage.OPEN:
        raise Refusal(Reason.ROOM_BUSY)


def require_host(room: Room, actor: Actor) -> None:
    if room.host_id != actor.player_id:
        raise Refusal(Reason.NOT_HOST)


def enter(room: Room, player_id: UUID) -> Member:
    member = room.members.filter(player_id=player_id).first()
    if member and member.is_removed:
        raise Refusal(Reason.REMOVED)
    if member is None and room.kind != MatchKind.ONLINE:
        raise Refusal(Reason.NO_SUCH_ROOM)
    if member is None and room.members.count() >= MAX_MEMBERS:
        raise Refusal(Reason.TOO_MANY)
    return member or room.members.create(player_id=player_id, first_epoch=room.epoch)


def free_seats(room: Room) -> QuerySet[Seat]:
    return room.seats.filter(player_id=None, bot_level="")


def sit(room: Room, seat: Seat, player_id: UUID) -> None:
    room.seats_of(player_id).update(player_id=None)
    room.seats.filter(id=seat.id).update(player_id=player_id)
    room.seats.update(wants_rematch=False)
    room.members.filter(player_id=player_id).update(queued_at=None)


def leave(room: Room, player_id: UUID, *, is_removed: bool = False) -> None:
    """A seat in a running match is held until that ends."""
    member = room.members.filter(player_id=player_id, is_removed=False)
    if is_removed:
        member.update(is_removed=True, queued_at=None)
        invitation_answers.close_pending(
            room.invitations().filter(guest_id=player_id), InvitationStatus.CANCELLED
        )
    else:
        member.delete()
    bus.push(player_topic(player_id), MyRoomsChanged())
    bus.push(member_topic(room.code, player_id), MemberLeft())


def save_and_announce(room: Room) -> RoomInfo:
    """Ends every change: fills free seats, picks a host, saves, and tells open pages.

    An empty room is closed.
    """
    members = present_members(room)[room.id]
    present = [member.player_id for member in members]
    if room.stage == RoomStage.OPEN:
        staying = room.members.filter(is_removed=False)
        abandoned = room.seats.exclude(player_id=None).exclude(
            player_id__in=staying.values("player_id")
        )
        if abandoned.update(player_id=None):
            room.seats.update(wants_rematch=False)
        if any(member.queued_at for member in members):
            queue = staying.exclude(queued_at=None).order_by("queued_at")
            for seat, member in zip(free_seats(room), queue, strict=False):
                sit(room, seat, member.player_id)
            members = present_members(room)[room.id]
    _choose_host(room, present)
    room.has_been_public |= room.is_public
    room.save()
    info = room.info(members)
    if present or room.stage != RoomStage.OPEN:
        _announce(info)
    else:
        close(room)
    return info


def request_match(room: Room) -> None:
    info = room.info()
    occupants = tuple(seat.occupant for seat in info.seats if seat.occupant)
    if not info.is_full or not any(who.player_id for who in occupants):
        raise Refusal(Reason.SEATS_EMPTY)
    room.stage, room.match_id = RoomStage.STARTING, uuid4()
    room.matches.create(match_id=room.match_id, epoch=room.epoch)
    room.seats.update(wants_rematch=False)
    fixture = Fixture(
        match_id=room.match_id,
        game=room.game,
        mode=room.mode,
        options=room.options,
        kind=info.kind,
        occupants=occupants,
        room_code=room.code,
        is_public=room.is_public,
        is_rated=room.is_rated,
        on_absence=info.rules.on_absence,
        material=info.material,
    )
    bus.publish(MatchRequested(fixture))


def close(room: Room) -> None:
    _announce(room.info())
    invitation_answers.close_pending(room.invitations(), InvitationStatus.CANCELLED)
    room.delete()


def _choose_host(room: Room, present: list[UUID]) -> None:
    """A host who has left is replaced, and so is one of an open room who is offline."""
    is_present = room.host_id in present
    if is_present and (
        room.stage != RoomStage.OPEN or Presence.objects.filter(player_id=room.host_id).exists()
    ):
        return
    seated = [seat.player_id for seat in room.seats.all() if seat.player_id in present]
    candidates = [player_id for player_id in seated + present if player_id]
    online = set(Presence.objects.filter(player_id__in=present).values_list("player_id", flat=True))
    if candidates and (online or not is_present):
        room.host_id = min(candidates, key=lambda player_id: player_id not in online)


def _announce(room: RoomInfo) -> None:
    bus.push(room_topic(room.code), RoomChanged(room.code))
    if room.rules.is_public:
        bus.push(PUBLIC_ROOMS_TOPIC, PublicRoomsChanged())
    for seat in room.seats:
        if seat.occupant and seat.occupant.player_id:
            bus.push(player_topic(seat.occupant.player_id), MyRoomsChanged())
