"""The requests that only read tournaments."""

from datetime import datetime
from typing import Any
from uuid import UUID

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import IdempotentRequest, Request
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.state import (
    MatchCall,
    TournamentBoard,
    TournamentInfo,
    TournamentPage,
    TournamentPhase,
)

TOURNAMENTS_PER_PAGE = 25


class GetTournament(Request[TournamentInfo], frozen=True):
    actor: Actor | None
    code: str
    round: int | None = None
    """If given, the series are those of `GetTournamentBoard` for this round, and not all."""


class GetTournamentBoard(IdempotentRequest[TournamentBoard], frozen=True):
    """It costs one small query while the tournament is unchanged."""

    code: str
    round: int = 0
    """Capped at the rounds paired. 0 means the earliest that is not over, or else the last."""


class ListTournaments(Request[TournamentPage], frozen=True):
    """Newest first. A page out of range gives the last page."""

    phases: frozenset[TournamentPhase] = frozenset(TournamentPhase)
    page: int = 1
    player_id: UUID | None = None
    """If given, only those that this player has entered or runs."""


class LookUpTournaments(Request[dict[str, str]], frozen=True):
    """Replies with the names by code, of nights too. Unknown codes are left out."""

    codes: frozenset[str]


class IsOverruled(Request[bool], frozen=True):
    """Whether a GM has awarded a finished match's series against it, or had it played again."""

    code: str
    match_id: UUID
    finished_at: datetime


class GetMatchCall(TournamentRequest[MatchCall], frozen=True):
    """Refuses an actor who is not an entrant."""


class ExportTournamentData(Request[dict[str, Any]], frozen=True):
    actor: Actor
