"""Decides who counts in a ranking."""

from typing import TypeVar

from django.db.models import QuerySet

from fliperama import bus
from fliperama.contracts.groups import MAX_MEMBERS, ListMemberIds
from fliperama.contracts.moderation import FindBannedPlayers
from fliperama.contracts.stats import PLACES_PER_BOARD, GetBoard, GetLeaderboard
from fliperama.services.stats.models import PersonalBest, Rating

Row = TypeVar("Row", Rating, PersonalBest)


def ranked(rows: QuerySet[Row], request: GetBoard | GetLeaderboard) -> QuerySet[Row]:
    """Keep the rows of the group's members, or of everyone, but never those of the banned."""
    if request.group_id:
        return rows.filter(player_id__in=bus.ask(ListMemberIds(request.actor, request.group_id)))
    return rows.exclude(player_id__in=bus.ask(FindBannedPlayers()))


def places_shown(request: GetBoard | GetLeaderboard) -> int:
    """A teacher needs the whole group, however large."""
    return MAX_MEMBERS if request.group_id else PLACES_PER_BOARD
