"""Matches: asking for one, getting into it, and hearing how it ended."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.career import Play
from fliperama.contracts.game import Result
from fliperama.contracts.messages import Event, Reason, Request
from fliperama.contracts.replay import Replay


class Kind(StrEnum):
    SOLO = "solo"
    AI = "ai"
    LOCAL = "local"
    ONLINE = "online"


class Occupant(Struct, frozen=True):
    """Who has a seat: a player or an AI level. In a local match one player has every seat."""

    player_id: UUID | None = None
    bot_level: str | None = None


class Fixture(Struct, frozen=True):
    """Who plays what. The requester chooses the id."""

    match_id: UUID
    game: str
    mode: str
    options: dict[str, int]
    kind: Kind
    occupants: tuple[Occupant, ...]

    def seats_of(self, player_id: UUID) -> tuple[int, ...]:
        return tuple(seat for seat, who in enumerate(self.occupants) if who.player_id == player_id)


class Outcome(Struct, frozen=True):
    finished_at: datetime
    duration_ms: int
    gone: tuple[int, ...]
    """The seats that left, or never came."""
    result: Result | None
    """None if the match was cancelled."""
    replay_hash: str | None


class MatchInfo(Struct, frozen=True):
    fixture: Fixture
    outcome: Outcome | None


def play_of(fixture: Fixture, result: Result, seat: int) -> Play:
    return Play(fixture.mode, fixture.options, result.ranks[seat], result.figures[seat])


class MatchRequested(Event, frozen=True):
    fixture: Fixture


class MatchStarted(Event, frozen=True):
    match_id: UUID


class MatchRefused(Event, frozen=True):
    match_id: UUID
    reason: Reason


class MatchFinished(Event, frozen=True):
    fixture: Fixture
    outcome: Outcome


class GetMatch(Request[MatchInfo], frozen=True):
    actor: Actor
    match_id: UUID


class IssueTicket(Request[str], frozen=True):
    """A short-lived pass for the socket at `/play/<match id>`."""

    actor: Actor
    match_id: UUID


class GetDemo(Request[Replay], frozen=True):
    """A match between the game's strongest AIs."""

    game: str
