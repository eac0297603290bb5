"""Invitations, friends and presence, which `lobby` owns."""

from enum import StrEnum
from uuid import UUID

from fliperama.contracts.messages import Event, Request


class Answer(StrEnum):
    PENDING = "pending"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    EXPIRED = "expired"
    FULL = "full"
    """It was accepted too late to get a seat."""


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
    answer: Answer


class FriendshipAsked(Event, frozen=True):
    asker_id: UUID
    player_id: UUID


class SeePlayers(Request[None], frozen=True):
    """These players have a page open. They count as online until a while after the last report."""

    player_ids: frozenset[UUID]
