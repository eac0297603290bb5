"""What a tournament's GM or an admin can do to it. Each operation replies with the tournament."""

from typing import Annotated, Literal
from uuid import UUID

from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts.tournaments import TournamentRequest, gm_requests, player_requests
from fliperama.contracts.tournaments.queries import GetTournament
from fliperama.contracts.tournaments.settings import (
    ARENA_MINUTES,
    MAX_ENTRANTS,
    MAX_NICKNAME_LENGTH,
    MAX_NOTE_LENGTH,
    MAX_SWISS_ROUNDS,
    MORE_MINUTES,
    Seeding,
)
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.web.api.schemas import (
    Number,
    RequestSchema,
    SingleLine,
    Slug,
    TokenRequest,
    require_players,
)
from fliperama.web.api.tournament_schemas import Tournament, look_up_after_change
from fliperama.web.tournaments.name_checks import members_to_add

router = Router(tags=["Running a tournament"])

Nickname = Annotated[SingleLine, Field(min_length=1, max_length=MAX_NICKNAME_LENGTH)]


class NewEntrants(RequestSchema):
    player_ids: Annotated[list[UUID], Field(max_length=MAX_ENTRANTS)] = []
    nicknames: Annotated[list[Nickname], Field(max_length=MAX_ENTRANTS)] = []
    """For a party. A name that repeats is given a number."""
    group_id: UUID | None = None
    """Adds the group's members too, except those who are in already."""
    only_invites: bool = False


class AiEntrants(RequestSchema):
    level: Slug
    count: Annotated[int, Field(ge=1, le=MAX_ENTRANTS)]


class SeedOrder(RequestSchema):
    seeding: Seeding
    order: Annotated[list[Number], Field(max_length=MAX_ENTRANTS)] = []
    """For hand: entrants' ids, best first. Any that are missing follow."""


class PhaseChange(RequestSchema):
    phase: Literal["running", "paused", "cancelled"]


class SwissRounds(RequestSchema):
    rounds: Annotated[int, Field(ge=1, le=MAX_SWISS_ROUNDS)]


class MoreTime(RequestSchema):
    minutes: Annotated[int, Field(ge=1, le=ARENA_MINUTES[-1])] = MORE_MINUTES


class Ruling(RequestSchema):
    note: Annotated[SingleLine, Field(max_length=MAX_NOTE_LENGTH)] = ""
    """Entrants see it in the log."""


class AwardRuling(Ruling):
    entrant_id: Number
    loser_wins: Annotated[int, Field(ge=0, le=2)] = 0
    """How many of the series' matches the other entrant is credited with."""


class ReplayRuling(Ruling):
    only_latest: bool = False
    """Wipe only the latest match, and not the whole series."""


@router.put("/tournaments/{code}/phase", response=Tournament)
def set_phase(request: TokenRequest, code: Slug, body: PhaseChange) -> Tournament:
    """Start or resume, pause, or cancel. A pause lets running matches finish."""
    return _ask(gm_requests.SetPhase(request.actor, code, TournamentPhase(body.phase)))


@router.put("/tournaments/{code}/rounds", response=Tournament)
def set_swiss_rounds(request: TokenRequest, code: Slug, body: SwissRounds) -> Tournament:
    """After the start: add rounds, even to a Swiss that has finished, or drop unpaired ones."""
    return _ask(gm_requests.SetSwissRounds(request.actor, code, body.rounds))


@router.post("/tournaments/{code}/more-time", response=Tournament)
def add_time(request: TokenRequest, code: Slug, body: MoreTime) -> Tournament:
    """Moves an arena's bell, even if it has just rung."""
    return _ask(gm_requests.AddTime(request.actor, code, body.minutes))


@router.post("/tournaments/{code}/bell", response=Tournament)
def ring_bell(request: TokenRequest, code: Slug) -> Tournament:
    """Ends an arena now. The matches under way are played out."""
    return _ask(gm_requests.RingBell(request.actor, code))


@router.post("/tournaments/{code}/entrants", response=Tournament)
def add_entrants(request: TokenRequest, code: Slug, body: NewEntrants) -> Tournament:
    """All are added, or none. After the start they take latecomers' places."""
    ids = require_players(body.player_ids)
    if body.group_id:
        info = bus.ask(GetTournament(request.actor, code.upper(), 0))
        members = members_to_add(request.actor, info, body.group_id, body.only_invites)
        ids += tuple(member for member in members if member not in ids)
    who = (ids, tuple(body.nicknames))
    return _ask(gm_requests.AddEntrants(request.actor, code, *who, body.only_invites))


@router.post("/tournaments/{code}/ai", response=Tournament)
def fill_with_ai(request: TokenRequest, code: Slug, body: AiEntrants) -> Tournament:
    return _ask(gm_requests.FillWithAi(request.actor, code, body.level, body.count))


@router.put("/tournaments/{code}/seeds", response=Tournament)
def seed_entrants(request: TokenRequest, code: Slug, body: SeedOrder) -> Tournament:
    """Put the entrants in order now. That order then stands at the start."""
    return _ask(gm_requests.SeedEntrants(request.actor, code, body.seeding, tuple(body.order)))


@router.delete("/tournaments/{code}/entrants/{entrant_id}", response=Tournament)
def remove_entrant(request: TokenRequest, code: Slug, entrant_id: Number) -> Tournament:
    """Before the start."""
    return _ask(gm_requests.RemoveEntrant(request.actor, code, entrant_id))


@router.post("/tournaments/{code}/entrants/{entrant_id}/check-in", response=Tournament)
def check_entrant_in(request: TokenRequest, code: Slug, entrant_id: Number) -> Tournament:
    return _ask(player_requests.CheckIn(request.actor, code, entrant_id))


@router.post("/tournaments/{code}/entrants/{entrant_id}/disqualify", response=Tournament)
def disqualify(request: TokenRequest, code: Slug, entrant_id: Number, body: Ruling) -> Tournament:
    return _ask(gm_requests.Disqualify(request.actor, code, entrant_id, body.note))


@router.post("/tournaments/{code}/series/{key}/award", response=Tournament)
def award_series(request: TokenRequest, code: Slug, key: Slug, body: AwardRuling) -> Tournament:
    """Also corrects a decided series. If a later one is in the way, the error's detail names it."""
    ruling = body.entrant_id, body.loser_wins, body.note
    return _ask(gm_requests.AwardSeries(request.actor, code, key, *ruling))


@router.post("/tournaments/{code}/series/{key}/replay", response=Tournament)
def play_again(request: TokenRequest, code: Slug, key: Slug, body: ReplayRuling) -> Tournament:
    """Wipes a result, and calls its entrants again. In an arena the match only stops counting."""
    return _ask(gm_requests.ReplaySeries(request.actor, code, key, body.only_latest, body.note))


def _ask(request: TournamentRequest[None]) -> Tournament:
    bus.ask(request)
    return look_up_after_change(request.actor, request.code)
