"""Rooms: where players gather before a match and return after it."""

from enum import StrEnum
from typing import Any
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import AbsenceRule, MatchKind, Occupant
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import IdempotentRequest, Request, Update
from fliperama.contracts.social import InvitationStatus


class RoomStage(StrEnum):
    OPEN = "open"
    STARTING = "starting"
    PLAYING = "playing"


class SeatInfo(Struct, frozen=True):
    occupant: Occupant | None
    wants_rematch: bool


class HouseRules(Struct, frozen=True):
    """A room's own settings, as opposed to the game's options."""

    is_public: bool = False
    is_rated: bool = False
    on_absence: AbsenceRule = AbsenceRule.FORFEIT


class RoomInfo(Struct, frozen=True):
    code: str
    game: str
    mode: str
    options: dict[str, int]
    kind: MatchKind
    stage: RoomStage
    host_id: UUID
    seats: tuple[SeatInfo, ...]
    match_id: UUID | None
    """The running match, or else the last one."""
    rules: HouseRules
    members: tuple[UUID, ...]
    """Everyone in the room, seated or not."""
    queue: tuple[UUID, ...]
    """Who plays the winner, in order."""
    material: MaterialRef | None = None
    has_been_public: bool = False
    """If so, its members may be strangers, and it shares only the material that it plays."""

    @property
    def extensions(self) -> set[str]:
        return find_game(self.game).extensions(self.mode, self.options, self.material)

    @property
    def is_full(self) -> bool:
        return all(seat.occupant for seat in self.seats)

    @property
    def player_ids(self) -> frozenset[UUID]:
        """The host, and those who have a seat."""
        seated = (seat.occupant.player_id for seat in self.seats if seat.occupant)
        return frozenset({self.host_id, *filter(None, seated)})

    @property
    def sharing_ids(self) -> frozenset[UUID]:
        """Those whose private material the host may choose."""
        return frozenset({self.host_id}) if self.has_been_public else self.player_ids

    def seat_of(self, player_id: UUID) -> SeatInfo | None:
        return next((s for s in self.seats if s.occupant == Occupant(player_id)), None)


class RoomChanged(Update, frozen=True):
    code: str


class MyRoomsChanged(Update, frozen=True):
    """Sent to each member's own topic."""


class PublicRoomsChanged(Update, frozen=True):
    pass


PUBLIC_ROOMS_TOPIC = "rooms"


class MemberLeft(Update, frozen=True):
    pass


def member_topic(code: str, player_id: UUID) -> str:
    return f"member.{code}.{player_id}"


def room_topic(code: str) -> str:
    return f"room.{code}"


class OpenRoom(Request[RoomInfo], frozen=True):
    """Unless it is online, a room is full from the start, and its match begins at once."""

    actor: Actor
    game: str
    mode: str
    options: dict[str, int]
    kind: MatchKind
    bot_level: str | None = None
    is_public: bool = False


class GetRoom(Request[RoomInfo], frozen=True):
    """Anyone who knows the code may look."""

    code: str


class FindRoomOfMatch(IdempotentRequest[RoomInfo | None], frozen=True):
    """Replies only if the actor is in the room, which may have gone on to later matches."""

    actor: Actor
    match_id: UUID


class RoomSharing(Struct, frozen=True):
    """What private material a player may use because of the rooms that they are in."""

    player_ids: frozenset[UUID] = frozenset()
    """Owners whose material is shared: hosts and seated players of rooms never made public."""
    source_ids: frozenset[int] = frozenset()


class GetRoomSharing(IdempotentRequest[RoomSharing], frozen=True):
    actor: Actor


class ListMyRooms(Request[list[RoomInfo]], frozen=True):
    """The rooms worth going back to: online ones, and any with a running match."""

    actor: Actor


class ListPublicRooms(Request[list[RoomInfo]], frozen=True):
    """The public rooms whose host is online."""


class JoinRoom(Request[RoomInfo], frozen=True):
    """Take a seat, or move to another."""

    actor: Actor
    code: str
    seat: int | None = None


class EnterRoom(Request[RoomInfo], frozen=True):
    """Come in without a seat, to watch and chat."""

    actor: Actor
    code: str


class SetQueued(Request[RoomInfo], frozen=True):
    actor: Actor
    code: str
    is_queued: bool


class RemoveMember(Request[RoomInfo], frozen=True):
    actor: Actor
    code: str
    player_id: UUID


class SeatBot(Request[RoomInfo], frozen=True):
    """With no level, the AI is taken out of the seat."""

    actor: Actor
    code: str
    seat: int
    level: str | None


class ListInvitations(Request[list[tuple[UUID, InvitationStatus]]], frozen=True):
    """The host's latest invitations, as each invited player and their answer."""

    actor: Actor
    code: str


class LeaveRoom(Request[None], frozen=True):
    actor: Actor
    code: str


class RuleChanges(Struct, frozen=True):
    """The house rules to change. None leaves one as it is."""

    is_public: bool | None = None
    is_rated: bool | None = None
    on_absence: AbsenceRule | None = None


class ChangeOptions(Request[RoomInfo], frozen=True):
    """The options and rules that it leaves out stay as they are."""

    actor: Actor
    code: str
    options: dict[str, int]
    rules: RuleChanges | None = None


class StartMatch(Request[RoomInfo], frozen=True):
    actor: Actor
    code: str


class AskRematch(Request[RoomInfo], frozen=True):
    """The match begins when every player has asked."""

    actor: Actor
    code: str


class Membership(Struct, frozen=True):
    """The keys are opaque, and safe to use as the names of conversations."""

    room_key: str
    team_key: str | None
    """Only for a seated player who has a teammate. It changes whenever the team does."""
    epoch: int = 0
    """How many times the room has turned public."""
    first_epoch: int = 0
    """The earliest epoch whose messages the member may read."""


class GetMembership(Request[Membership], frozen=True):
    """Refuses someone who has not entered the room, or has left or been removed."""

    actor: Actor
    code: str


class ListMemberships(IdempotentRequest[dict[UUID, Membership]], frozen=True):
    """Like `GetMembership`, for everyone in the room."""

    code: str


class ExportLobbyData(Request[dict[str, Any]], frozen=True):
    actor: Actor
