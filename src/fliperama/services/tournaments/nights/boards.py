"""Answers the read-only requests about nights."""

from collections import defaultdict
from datetime import datetime, timedelta
from functools import lru_cache
from uuid import UUID

import msgspec
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.tournaments.nights import (
    NIGHTS_PER_PAGE,
    Attendee,
    FigureRecord,
    GetNight,
    ItemInfo,
    ItemStatus,
    ListNights,
    ListNightsOn,
    NightBoard,
    NightPage,
    NightSummary,
)
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.runtime.plain_sql import repeatable_read, select
from fliperama.services.tournaments import models
from fliperama.services.tournaments.models import UNFINISHED, Item, Night
from fliperama.services.tournaments.nights.awards import awards_of, highest
from fliperama.services.tournaments.nights.table import ItemResult, night_table
from fliperama.services.tournaments.nights.transactions import find_night

STAYS_ON = timedelta(hours=6)
MAX_NIGHTS_ON = 5
MAX_CACHED_NIGHTS = 16


class AttendeeRow(Struct, array_like=True):
    id: int
    player_id: UUID
    is_resting: bool
    is_removed: bool


@handles(GetNight)
def get_night(request: GetNight) -> NightBoard:
    night = find_night(request.code)
    return _cached(night.code, night.revision, night.changed_at)


@handles(ListNights)
def list_nights(request: ListNights) -> NightPage:
    found = Night.objects.filter(phase__in=request.phases).order_by("-created_at")
    if request.gm_id:
        found = found.filter(gm_id=request.gm_id)
    page = Paginator(found.values("code"), NIGHTS_PER_PAGE).get_page(request.page)
    listed = summaries(found.filter(code__in=[row["code"] for row in page]))
    return NightPage(listed, page.number, page.paginator.num_pages)


@handles(ListNightsOn)
def list_nights_on(request: ListNightsOn) -> list[NightSummary]:
    current = Night.objects.filter(phase__in=UNFINISHED, changed_at__gt=timezone.now() - STAYS_ON)
    newest_first = summaries(current.order_by("-created_at"))
    return sorted(newest_first, key=lambda night: night.started_at is None)[:MAX_NIGHTS_ON]


def summaries(nights: QuerySet[Night]) -> list[NightSummary]:
    counted = nights.annotate(people=Count("attendees", filter=Q(attendees__is_removed=False)))
    return [night.summary(night.people) for night in counted]


def read_night(night: Night) -> NightBoard:
    """Call it under the night's lock, or in a repeatable read."""
    attendees = select(AttendeeRow, models.Attendee, "night_id = %s", night.code)
    attendees.sort(key=lambda who: who.id)
    people = tuple(Attendee(a.player_id, a.is_resting) for a in attendees if not a.is_removed)
    removed = tuple(who.player_id for who in attendees if who.is_removed)
    items = list(night.items.all())
    results = {item.id: _results(item, removed) for item in items}
    table = night_table(results)
    is_finished = night.phase == TournamentPhase.FINISHED
    played = [result for item in results.values() for result in item] if is_finished else []
    records: defaultdict[UUID, list[FigureRecord]] = defaultdict(list)
    for result in played:
        records[result.player_id] += result.records
    return NightBoard(
        summary=night.summary(len(people)),
        items=tuple(_item_info(item, results[item.id]) for item in items),
        people=people,
        removed_ids=removed,
        table=tuple(replace(row, records=tuple(highest(records[row.player_id]))) for row in table),
        awards=tuple(awards_of(played, [standing.player_id for standing in table])),
        controls=night.controls,
        next_at=night.next_at,
        announcement=night.announcement,
        announced_at=night.announced_at,
    )


@lru_cache(maxsize=MAX_CACHED_NIGHTS)
def _cached(code: str, _revision: int, _changed_at: datetime) -> NightBoard:
    """The board may be of a later revision, which does no harm."""
    with repeatable_read():
        return read_night(find_night(code))


def _results(item: Item, removed: tuple[UUID, ...]) -> list[ItemResult]:
    stored = msgspec.convert(item.results, list[ItemResult])
    return [result for result in stored if result.player_id not in removed]


def _item_info(item: Item, results: list[ItemResult]) -> ItemInfo:
    winners = tuple(result.player_id for result in results if result.place == 1)
    status, code = ItemStatus(item.status), item.tournament_id or ""
    raid = item.match_id if item.has_match else None
    return ItemInfo(item.id, item.plan, status, code, winners, tuple(item.winning_teams), raid)
