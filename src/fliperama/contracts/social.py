"""Invitations, friends, presence and quick match, which `lobby` owns."""

from enum import StrEnum
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Event, Request, Update


class InvitationStatus(StrEnum):
    PENDING = "pending"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    EXPIRED = "expired"
    FULL = "full"
    """It was accepted too late to get a seat."""
    CANCELLED = "cancelled"
    """Its room closed, or one of the two players was removed or banned, before the answer."""


class InvitationSent(Event, frozen=True):
    invitation_id: UUID
    code: str
    host_id: UUID
    guest_id: UUID


class InvitationAnswered(Event, frozen=True):
    invitation_id: UUID
    code: str
    host_id: UUID
    guest_id: UUID
    answer: InvitationStatus


class FriendshipAsked(Event, frozen=True):
    asker_id: UUID
    player_id: UUID


class ReportPresence(Request[None], frozen=True):
    """These players have a page open. They count as online until a while after the last report."""

    player_ids: frozenset[UUID]


class PresenceChanged(Update, frozen=True):
    pass


PRESENCE_TOPIC = "presence"


class ListOnline(Request[list[UUID]], frozen=True):
    """Who is online. Each viewer's `FriendList.hidden` must be left out."""


class Invite(Request[None], frozen=True):
    actor: Actor
    code: str
    player_id: UUID


class AnswerInvitation(Request[str], frozen=True):
    """Replies with the room's code. Accepting a full room's invitation enters it to watch."""

    actor: Actor
    invitation_id: UUID
    accepts: bool


class FriendList(Struct, frozen=True):
    friends: list[UUID]
    asking: list[UUID]
    """Players whose friend requests wait for the actor's answer."""
    asked: list[UUID]
    """Players who have yet to answer the actor's requests."""
    hidden: frozenset[UUID]
    """Players whom a block, in either direction, hides from the actor."""


class FriendListChanged(Update, frozen=True):
    pass


class GetFriendList(Request[FriendList], frozen=True):
    actor: Actor


class Befriend(Request[None], frozen=True):
    """Send a friend request, or accept the other player's."""

    actor: Actor
    player_id: UUID


class Unfriend(Request[None], frozen=True):
    """Also declines or withdraws a request."""

    actor: Actor
    player_id: UUID


class QuickMatchStatus(Struct, frozen=True):
    room_code: str | None
    offers_ai: bool


class Paired(Update, frozen=True):
    """Tells a waiting player that quick match has found an opponent."""


class SeekOpponent(Request[QuickMatchStatus], frozen=True):
    """Look for an opponent. The search lapses unless it is repeated every few seconds."""

    actor: Actor
    game: str


class StopSeeking(Request[None], frozen=True):
    actor: Actor
