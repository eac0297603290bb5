"""Creating, changing and reading seasons."""

from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, NameRule, Role
from fliperama.contracts.groups import GetGroup, ListGroups
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import tidy_name
from fliperama.contracts.tournaments.seasons import (
    MAX_NIGHTS,
    MAX_SEASONS_PER_GM,
    CreateSeason,
    EditSeason,
    GetSeason,
    ListSeasons,
    PastSeason,
    SeasonBoard,
    SeasonNight,
    SeasonSummary,
)
from fliperama.contracts.tournaments.settings import MAX_NAME_LENGTH
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.runtime.plain_sql import repeatable_read
from fliperama.services.tournaments.models import UNFINISHED, Attendee, Night, Season
from fliperama.services.tournaments.nights.boards import read_night, summaries
from fliperama.services.tournaments.nights.table import season_table
from fliperama.services.tournaments.nights.transactions import find_night

MAX_PAST_SEASONS = 10
MAX_CACHED_NIGHTS = 512


@handles(CreateSeason)
def create_season(request: CreateSeason) -> int:
    actor = request.actor
    actor.require(Role.GM)
    if request.group_id:
        bus.ask(GetGroup(actor, request.group_id))
    if Season.objects.filter(gm_id=actor.player_id).count() >= MAX_SEASONS_PER_GM:
        raise Refusal(Reason.TOO_MANY)
    season = Season(gm_id=actor.player_id, group_id=request.group_id)
    _save(season, request.name, request.counted_nights)
    return season.id


@handles(EditSeason)
@transaction.atomic
def edit_season(request: EditSeason) -> None:
    season = _lock_as_gm(request.actor, request.season_id)
    season.ended_at = (season.ended_at or timezone.now()) if request.has_ended else None
    _save(season, request.name, request.counted_nights)


@handles(ListSeasons)
def list_seasons(request: ListSeasons) -> list[SeasonSummary]:
    found = Season.objects.filter(_concerning(request.actor)).order_by("-created_at")
    return [season.summary() for season in found[:MAX_SEASONS_PER_GM]]


@handles(GetSeason)
def get_season(request: GetSeason) -> SeasonBoard:
    actor, visible = request.actor, Season.objects.all()
    if actor is None:
        visible = visible.filter(group_id=None)
    elif actor.role is not Role.ADMIN:
        visible = visible.filter(Q(group_id=None) | _concerning(actor))
    if (season := visible.filter(id=request.season_id).first()) is None:
        raise Refusal(Reason.NO_SUCH_SEASON)
    same_people = Q(group_id=season.group_id) & (Q() if season.group_id else Q(gm_id=season.gm_id))
    others = visible.filter(same_people).exclude(id=season.id).exclude(ended_at=None)
    past = list(others.order_by("-ended_at")[:MAX_PAST_SEASONS])
    places = _places_by_night(season)
    listed = summaries(season.nights.order_by("started_at", "created_at"))
    rules = Night.objects.filter(season__in=[season, *past]).values_list("names", flat=True)
    return SeasonBoard(
        summary=season.summary(),
        nights=tuple(
            SeasonNight(night, tuple(who for who, at in places[night.code].items() if at == 1))
            for night in listed
            if night.code in places
        ),
        upcoming=tuple(night for night in listed if night.phase in UNFINISHED),
        table=tuple(season_table(list(places.values()), season.counted_nights)),
        past=tuple(PastSeason(other.summary(), _champions(other)) for other in past),
        names=max(map(NameRule, rules), key=list(NameRule).index, default=NameRule.ANY),
    )


def with_room(actor: Actor, season_id: int | None) -> Season | None:
    """Return the season to which the actor wants to add a night."""
    if season_id is None:
        return None
    season = _lock_as_gm(actor, season_id)
    if season.ended_at or season.nights.count() >= MAX_NIGHTS:
        raise Refusal(Reason.SEASON_OVER)
    return season


def _lock_as_gm(actor: Actor, season_id: int) -> Season:
    if (season := Season.objects.select_for_update().filter(id=season_id).first()) is None:
        raise Refusal(Reason.NO_SUCH_SEASON)
    if not season.summary().is_managed_by(actor):
        raise Refusal(Reason.NOT_GM)
    return season


def _save(season: Season, name: str, counted_nights: int) -> None:
    season.name, season.counted_nights = tidy_name(name, MAX_NAME_LENGTH), counted_nights
    if not season.name or not 1 <= counted_nights <= MAX_NIGHTS:
        raise Refusal(Reason.BAD_PLAN, "counted_nights" if season.name else "name")
    season.save()


def _concerning(actor: Actor) -> Q:
    group_ids: list[UUID] = []
    with suppress(Refusal):
        group_ids = [group.id for group in bus.ask(ListGroups(actor))]
    attended = Attendee.objects.filter(player_id=actor.player_id, is_removed=False)
    played_in = Q(id__in=attended.exclude(night__season=None).values("night__season"))
    return Q(gm_id=actor.player_id) | Q(group_id__in=group_ids) | played_in


def _champions(season: Season) -> tuple[UUID, ...]:
    table = season_table(list(_places_by_night(season).values()), season.counted_nights)
    return tuple(standing.player_id for standing in table if standing.place == 1)


def _places_by_night(season: Season) -> dict[str, dict[UUID, int]]:
    """A night in which nobody played is left out."""
    finished = season.nights.filter(phase=TournamentPhase.FINISHED)
    versions = finished.order_by("started_at", "created_at").values_list("code", "changed_at")
    return {code: places for code, at in list(versions) if (places := _places(code, at))}


@lru_cache(maxsize=MAX_CACHED_NIGHTS)
def _places(code: str, _changed_at: datetime) -> dict[UUID, int]:
    with repeatable_read():
        table = read_night(find_night(code)).table
    return {standing.player_id: standing.place for standing in table}
