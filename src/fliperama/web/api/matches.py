"""Matches: the live ones, tickets for their sockets, and reports and replays."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from ninja import Router

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import (
    GetMatch,
    IssueTicket,
    ListLiveMatches,
    MatchInfo,
    MatchKind,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import GetMatchReport, MatchType, type_of
from fliperama.frontend.visitors import WebRequest
from fliperama.runtime.bot_rules import require_known
from fliperama.web.api.schemas import (
    Page,
    PageNumber,
    PlayerLookup,
    ReplySchema,
    Seat,
    TokenRequest,
    page_of,
)
from fliperama.web.replays import replay_file

router = Router(tags=["Matches"])


class Disconnection(ReplySchema):
    seat: int
    match_ms: int
    away_ms: int | None
    """Null if the player did not come back."""


class Outcome(ReplySchema):
    finished_at: datetime
    duration_ms: int
    is_cancelled: bool
    """If so, ranks, scores and figures are empty."""
    ranks: list[int]
    """Each seat's place, from 1. Equal places are a draw."""
    scores: list[int]
    """By team."""
    figures: list[dict[str, int]]
    """Each seat's statistics."""
    gone: list[int]
    """The seats that left, or never came."""
    disconnections: list[Disconnection]


class Match(ReplySchema):
    id: UUID
    game: str
    mode: str
    options: dict[str, int]
    kind: MatchKind
    type: MatchType
    tournament: str | None
    """The tournament's code."""
    seats: list[Seat]
    """The seats, with any substitutes in them."""
    nicknames: list[str]
    """By seat, at a party."""
    outcome: Outcome | None
    """Null until the match is over."""


class LiveMatch(ReplySchema):
    match: Match
    room: str | None
    """Watch this room to be let in. A tournament's match has none, and is open to all."""
    scores: list[int]
    """By team."""
    viewers: int


class Ticket(ReplySchema):
    url: str
    """The address of the match's WebSocket. It is valid for 30 seconds."""
    seats: list[int]
    """The seats that the socket plays."""


class TimelinePoint(ReplySchema):
    ms: int
    scores: list[int]


class RatingChange(ReplySchema):
    before: int
    after: int


class MatchReportReply(ReplySchema):
    match: Match
    timeline: list[TimelinePoint]
    tallies: list[dict[str, int]]
    """By seat: the game's finer counts, such as where returns and misses happened."""
    rating_changes: dict[int, RatingChange]
    """By seat. Empty if the match was not rated."""


@router.get("/matches", response=Page[LiveMatch], auth=None)
def list_live_matches(request: WebRequest, page: PageNumber = 1) -> dict[str, Any]:
    """Up to 100 public matches that are being played, most watched first."""
    matches, place = page_of(bus.ask(ListLiveMatches()), page)
    people = PlayerLookup(who for live in matches for who in live.lineup.occupants)
    items = [
        LiveMatch.of(
            live,
            match=match_reply(MatchInfo(live.lineup, None), people),
            room=live.lineup.room_code or None,
        )
        for live in matches
    ]
    return {"items": items, **place}


@router.get("/matches/{match_id}", response=Match, auth=None)
def get_match(request: WebRequest, match_id: UUID) -> Match:
    """For its players and anyone in its room. A tournament's match needs no token."""
    match = bus.ask(GetMatch(request.actor, match_id))
    return match_reply(match, PlayerLookup(match.lineup.occupants))


@router.post("/matches/{match_id}/ticket", response=Ticket)
def get_ticket(request: TokenRequest, match_id: UUID, watch: bool = False) -> Ticket:
    """Only a bot account can play. With watch, the socket leaves your seat to whoever has it."""
    actor = request.actor
    lineup = bus.ask(GetMatch(actor, match_id)).lineup
    seats = () if watch else lineup.seats_of(actor.player_id)
    if seats and not actor.is_bot:
        raise Refusal(Reason.NOT_A_BOT)
    may_play = actor.is_bot and not watch
    try:
        needed = find_game(lineup.game).extensions(lineup.mode, lineup.options, lineup.material)
        require_known(needed, [actor.player_id] if may_play else [])
    except Refusal:
        if seats:
            raise
        may_play = False  # It can watch, but cannot become a substitute.
    signed = bus.ask(IssueTicket(actor, match_id, only_watches=not may_play))
    url = request.build_absolute_uri(f"/play/{match_id}?ticket={signed}")
    return Ticket(url="ws" + url.removeprefix("http"), seats=list(seats))


@router.get("/matches/{match_id}/report", response=MatchReportReply, auth=None)
def get_report(request: WebRequest, match_id: UUID) -> MatchReportReply:
    """For anyone who has the match's id, from a moment after its end."""
    report = bus.ask(GetMatchReport(match_id))
    match = match_reply(report.match, PlayerLookup(report.match.lineup.occupants))
    return MatchReportReply.of(report.study, match=match, rating_changes=report.rating_changes)


@router.get("/matches/{match_id}/replay", response=dict[str, Any], auth=None)
def get_replay(request: WebRequest, match_id: UUID) -> HttpResponse:
    """The file that "fliperama replay" reads, for anyone who has the match's id.

    On a private song, it is only for the match's players and those who may hear the song.
    """
    return HttpResponse(replay_file(request.actor, match_id), "application/json")


def match_reply(match: MatchInfo, people: PlayerLookup) -> Match:
    lineup = match.lineup
    return Match.of(
        lineup,
        id=lineup.match_id,
        type=type_of(lineup),
        tournament=lineup.tournament or None,
        seats=[people.seat(who) for who in lineup.occupants],
        outcome=_outcome(match),
    )


def _outcome(match: MatchInfo) -> Outcome | None:
    if match.outcome is None:
        return None
    result = match.outcome.result
    ranks, figures = (result.ranks, result.figures) if result else ((), ())
    scores = find_game(match.fixture.game).mode(match.fixture.mode).team_scores(figures)
    return Outcome.of(
        match.outcome, is_cancelled=result is None, ranks=ranks, scores=scores, figures=figures
    )
