"""Rooms: finding, opening, joining and starting them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from msgspec import structs
from ninja import Router

from fliperama import bus
from fliperama.contracts import lobby
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import RoomInfo, RoomStage
from fliperama.contracts.matches import AbsenceRule, MatchKind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.social import Invite, ReportPresence
from fliperama.frontend.visitors import WebRequest
from fliperama.web.api.schemas import (
    Number,
    Options,
    Page,
    PageNumber,
    Player,
    PlayerLookup,
    ReplySchema,
    RequestSchema,
    Seat,
    Slug,
    TokenRequest,
    page_of,
    require_players,
)

router = Router(tags=["Rooms"])


class Room(ReplySchema):
    code: str
    game: str
    mode: str
    options: dict[str, int]
    kind: MatchKind
    stage: RoomStage
    match_id: UUID | None
    """The running match, or else the last one. It takes sockets once the stage is playing."""
    host: Player
    seats: list[Seat]
    member_count: int
    """Everyone in the room, seated or not."""
    queue: list[Player]
    """Who plays the winner, in order."""
    is_public: bool
    is_rated: bool
    on_absence: AbsenceRule


class NewRoom(RequestSchema):
    game: Slug
    mode: Slug | None = None
    """The game's first, unless given."""
    options: Options = {}
    kind: MatchKind = MatchKind.ONLINE
    ai_level: Slug | None = None
    """For a room of the kind ai."""
    is_public: bool = False


class RoomChange(RequestSchema):
    """What is left out stays as it is."""

    options: Options = {}
    is_public: bool | None = None
    is_rated: bool | None = None
    on_absence: AbsenceRule | None = None


class AiChoice(RequestSchema):
    level: Slug | None
    """With null, the AI leaves the seat."""


class Invitee(RequestSchema):
    player_id: UUID


@router.get("/rooms", response=Page[Room], auth=None)
def list_rooms(request: WebRequest, page: PageNumber = 1) -> dict[str, Any]:
    """Up to 100 public rooms whose host is online."""
    rooms, place = page_of(bus.ask(lobby.ListPublicRooms()), page)
    return {"items": _rooms(rooms), **place}


@router.get("/me/rooms", response=Page[Room])
def list_my_rooms(request: TokenRequest, page: PageNumber = 1) -> dict[str, Any]:
    """The rooms in which you host, sit or queue."""
    rooms, place = page_of(bus.ask(lobby.ListMyRooms(_marked_online(request.actor))), page)
    return {"items": _rooms(rooms), **place}


@router.post("/rooms", response={201: Room})
def open_room(request: TokenRequest, body: NewRoom) -> Room:
    """You take the first seat. Unless the room is online, its match starts at once.

    So a person's token can open only an online room, to play there in the browser.
    """
    if body.kind is not MatchKind.ONLINE:
        _require_bot(request.actor)
    actor, mode = _marked_online(request.actor), body.mode or find_game(body.game).modes[0].id
    terms = (body.options, body.kind, body.ai_level, body.is_public)
    return _room(bus.ask(lobby.OpenRoom(actor, body.game, mode, *terms)))


@router.get("/rooms/{code}", response=Room, auth=None)
def get_room(request: WebRequest, code: Slug) -> Room:
    """With a token, asking also keeps you online for 25 seconds."""
    if request.actor:
        _marked_online(request.actor)
    return _room(bus.ask(lobby.GetRoom(code)))


@router.patch("/rooms/{code}", response=Room)
def change_room(request: TokenRequest, code: Slug, body: RoomChange) -> Room:
    """For the host, between matches."""
    rules = lobby.RuleChanges(body.is_public, body.is_rated, body.on_absence)
    return _room(bus.ask(lobby.ChangeOptions(request.actor, code, body.options, rules)))


@router.post("/rooms/{code}/join", response=Room)
def join_room(request: TokenRequest, code: Slug, seat: Number | None = None) -> Room:
    """For a bot account. Take the given seat, counted from 0, or else any free one.

    If you have one, you keep it.
    """
    _require_bot(request.actor)
    return _room(bus.ask(lobby.JoinRoom(_marked_online(request.actor), code, seat)))


@router.post("/rooms/{code}/watch", response=Room)
def watch_room(request: TokenRequest, code: Slug) -> Room:
    """Come in without a seat, which lets you see the room's matches."""
    return _room(bus.ask(lobby.EnterRoom(_marked_online(request.actor), code)))


@router.put("/rooms/{code}/queue", response=Room)
def join_queue(request: TokenRequest, code: Slug) -> Room:
    """For a bot account. Wait to play the winner."""
    _require_bot(request.actor)
    return _room(bus.ask(lobby.SetQueued(_marked_online(request.actor), code, is_queued=True)))


@router.delete("/rooms/{code}/queue", response=Room)
def leave_queue(request: TokenRequest, code: Slug) -> Room:
    return _room(bus.ask(lobby.SetQueued(request.actor, code, is_queued=False)))


@router.post("/rooms/{code}/leave", response={204: None})
def leave_room(request: TokenRequest, code: Slug) -> None:
    bus.ask(lobby.LeaveRoom(request.actor, code))


@router.post("/rooms/{code}/start", response=Room)
def start_match(request: TokenRequest, code: Slug) -> Room:
    """For the host, once every seat is taken."""
    return _room(bus.ask(lobby.StartMatch(request.actor, code)))


@router.post("/rooms/{code}/rematch", response=Room)
def ask_for_rematch(request: TokenRequest, code: Slug) -> Room:
    """The match starts when every player has asked."""
    return _room(bus.ask(lobby.AskRematch(request.actor, code)))


@router.put("/rooms/{code}/seats/{seat}/ai", response=Room)
def seat_ai(request: TokenRequest, code: Slug, seat: Number, body: AiChoice) -> Room:
    """For the host."""
    return _room(bus.ask(lobby.SeatBot(request.actor, code, seat, body.level)))


@router.post("/rooms/{code}/invitations", response={204: None})
def invite_to_room(request: TokenRequest, code: Slug, body: Invitee) -> None:
    bus.ask(Invite(request.actor, code, require_players([body.player_id])[0]))


@router.delete("/rooms/{code}/members/{player_id}", response=Room)
def remove_member(request: TokenRequest, code: Slug, player_id: UUID) -> Room:
    """For the host."""
    return _room(bus.ask(lobby.RemoveMember(request.actor, code, player_id)))


def _require_bot(actor: Actor) -> None:
    """Only a bot account gets a ticket to play. Any other would hold a seat that it cannot use."""
    if not actor.is_bot:
        raise Refusal(Reason.NOT_A_BOT)


def _marked_online(actor: Actor) -> Actor:
    """A program has no open page to show that it is online, so its requests do."""
    bus.ask(ReportPresence(frozenset({actor.player_id})))
    return actor


def _room(room: RoomInfo) -> Room:
    return _rooms([room])[0]


def _rooms(rooms: Sequence[RoomInfo]) -> list[Room]:
    seated = [seat.occupant for room in rooms for seat in room.seats]
    people = PlayerLookup(
        [*seated, *(who for room in rooms for who in (room.host_id, *room.queue))]
    )
    return [
        Room.of(
            room,
            host=people.player(room.host_id),
            seats=[people.seat(seat.occupant) for seat in room.seats],
            member_count=len(room.members),
            queue=people.players(room.queue),
            **structs.asdict(room.rules),
        )
        for room in rooms
    ]
