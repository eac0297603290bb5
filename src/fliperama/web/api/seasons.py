"""Seasons, which add up a group's nights."""

from typing import Annotated, Any
from uuid import UUID

from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts.tournaments.seasons import (
    MAX_NIGHTS,
    CreateSeason,
    EditSeason,
    ListSeasons,
)
from fliperama.frontend.visitors import WebRequest
from fliperama.web.api.night_schemas import Season, SeasonSummary, look_up_season
from fliperama.web.api.schemas import Number, Page, PageNumber, RequestSchema, TokenRequest, page_of
from fliperama.web.api.tournament_schemas import EventName

router = Router(tags=["Seasons"])


class SeasonTerms(RequestSchema):
    name: EventName
    counted_nights: Annotated[int, Field(ge=1, le=MAX_NIGHTS)] = 5
    """How many of each person's best nights count."""


class NewSeason(SeasonTerms):
    group_id: UUID | None = None
    """With a group, only its members, those who played, the GM and admins see the season."""


class SeasonChange(SeasonTerms):
    has_ended: bool = False
    """A season that has ended takes no more nights, and its leader is its champion."""


@router.get("/seasons", response=Page[SeasonSummary])
def list_seasons(request: TokenRequest, page: PageNumber = 1) -> dict[str, Any]:
    """Those that you run, have played in, or belong to the group of. Newest first."""
    seasons, numbers = page_of(bus.ask(ListSeasons(request.actor)), page)
    return {"items": [SeasonSummary.of(season) for season in seasons], **numbers}


@router.get("/seasons/{season_id}", response=Season, auth=None)
def get_season(request: WebRequest, season_id: Number) -> Season:
    return look_up_season(request.actor, season_id)


@router.post("/seasons", response={201: Season})
def create_season(request: TokenRequest, body: NewSeason) -> Season:
    """Takes the role of GM."""
    return look_up_season(request.actor, bus.ask(CreateSeason(request.actor, **body.model_dump())))


@router.put("/seasons/{season_id}", response=Season)
def edit_season(request: TokenRequest, season_id: Number, body: SeasonChange) -> Season:
    bus.ask(EditSeason(request.actor, season_id, **body.model_dump()))
    return look_up_season(request.actor, season_id)
