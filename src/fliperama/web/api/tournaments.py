"""Tournaments: finding, creating and entering them."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from ninja import Query, Router

from fliperama import bus
from fliperama.contracts.tournaments import gm_requests, player_requests, queries
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.frontend.visitors import WebRequest
from fliperama.web.api.schemas import (
    Page,
    PageNumber,
    PlayerLookup,
    ReplySchema,
    Slug,
    TokenRequest,
)
from fliperama.web.api.tournament_schemas import (
    Tournament,
    TournamentSettings,
    TournamentSummary,
    look_up,
    summary_fields,
)

router = Router(tags=["Tournaments"])

RoundNumber = Annotated[int | None, Query(alias="round", ge=0, lt=2**31)]
TeamNumber = Annotated[int | None, Query(ge=0, lt=2**31)]


class MatchCall(ReplySchema):
    phase: TournamentPhase
    is_out: bool
    key: str | None
    """The series that you are called to, or are playing."""
    is_ready: bool
    deadline: datetime | None
    """When you forfeit unless you are ready."""
    match_id: UUID | None
    """Once this is set, get a ticket and play. An arena waits 10 seconds for you to connect."""
    is_resting: bool
    """In an arena, you are not paired until you join again."""
    warm_up_id: UUID | None
    """A match against the AI, for no points, which you may play while you wait in an arena."""


@router.get("/tournaments", response=Page[TournamentSummary], auth=None)
def list_tournaments(
    request: WebRequest,
    phase: TournamentPhase | None = None,
    player_id: UUID | None = None,
    page: PageNumber = 1,
) -> dict[str, Any]:
    """Newest first. With a player, only those that the player has entered or runs."""
    phases = frozenset([phase] if phase else TournamentPhase)
    found = bus.ask(queries.ListTournaments(phases, page, player_id))
    people = PlayerLookup(summary.gm_id for summary in found.summaries)
    items = [summary_fields(summary, people) for summary in found.summaries]
    return {"items": items, "page": found.number, "pages": found.pages}


@router.get("/tournaments/{code}", response=Tournament, auth=None)
def get_tournament(request: WebRequest, code: Slug, round_number: RoundNumber = None) -> Tournament:
    """With a round, a round robin or Swiss has only its series and any that are under way.

    Round 0 is the earliest that is not over, and one past the end gives the last that is paired.
    With any round, an arena has only the matches under way and the latest few.
    """
    return look_up(request.actor, code, round_number)


@router.post("/tournaments", response={201: Tournament})
def create_tournament(request: TokenRequest, body: TournamentSettings) -> Tournament:
    """Takes the role of GM."""
    code = bus.ask(gm_requests.CreateTournament(request.actor, body.settings()))
    return look_up(request.actor, code)


@router.put("/tournaments/{code}", response=Tournament)
def edit_tournament(request: TokenRequest, code: Slug, body: TournamentSettings) -> Tournament:
    """For its GM. Replaces the plan, until the start."""
    bus.ask(gm_requests.EditTournament(request.actor, code, body.settings()))
    return look_up(request.actor, code)


@router.post("/tournaments/{code}/join", response={204: None})
def join_tournament(request: TokenRequest, code: Slug, team: TeamNumber = None) -> None:
    """Also accepts an invitation. Joining while check-in is open checks you in.

    After the start it takes a latecomer's place, or ends your rest in an arena. With no team you
    go to the smallest.
    """
    bus.ask(player_requests.JoinTournament(request.actor, code, team))


@router.post("/tournaments/{code}/check-in", response={204: None})
def check_in(request: TokenRequest, code: Slug) -> None:
    bus.ask(player_requests.CheckIn(request.actor, code))


@router.get("/tournaments/{code}/call", response=MatchCall)
def get_call(request: TokenRequest, code: Slug) -> MatchCall:
    """Where you stand. Ask about once a second."""
    return MatchCall.of(bus.ask(queries.GetMatchCall(request.actor, code)))


@router.post("/tournaments/{code}/ready", response={204: None})
def press_ready(request: TokenRequest, code: Slug) -> None:
    """Answers a call. The match starts when both entrants have."""
    bus.ask(player_requests.PressReady(request.actor, code))


@router.post("/tournaments/{code}/withdraw", response={204: None})
def withdraw(request: TokenRequest, code: Slug) -> None:
    """Also declines an invitation. After the start it is final, and ends a running match.

    In an arena it only rests: your running match goes on, and joining brings you back.
    """
    bus.ask(player_requests.Withdraw(request.actor, code))


@router.put("/tournaments/{code}/following", response={204: None})
def follow(request: TokenRequest, code: Slug) -> None:
    """Get the tournament's notifications."""
    bus.ask(player_requests.FollowTournament(request.actor, code, follows=True))


@router.delete("/tournaments/{code}/following", response={204: None})
def stop_following(request: TokenRequest, code: Slug) -> None:
    bus.ask(player_requests.FollowTournament(request.actor, code, follows=False))
