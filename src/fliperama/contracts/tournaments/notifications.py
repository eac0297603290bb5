"""What `tournaments` sends out: news for players, and updates for open pages."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from fliperama.contracts.messages import Event, Update


class TournamentNewsKind(StrEnum):
    INVITED = "invited"
    ADDED = "added"
    REMOVED = "removed"
    CHECK_IN = "check_in"
    STARTED = "started"
    CALLED = "called"
    CALL_OVER = "call_over"
    """Withdraws the `CALLED` notification."""
    RULING = "ruling"
    PAUSED = "paused"
    RESUMED = "resumed"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class TournamentNews(Event, frozen=True):
    """Asks `chat` to notify these players."""

    code: str
    headline: TournamentNewsKind
    player_ids: tuple[UUID, ...]
    gm_id: UUID
    at: datetime


class TournamentChanged(Update, frozen=True):
    code: str


class TournamentsChanged(Update, frozen=True):
    """The list of tournaments has changed."""


TOURNAMENTS_TOPIC = "tournaments"


def tournament_topic(code: str) -> str:
    return f"tournament.{code}"
