"""Lists a player's results. Each filter has an index, and nothing counts a whole history."""

from math import ceil
from uuid import UUID

from django.db.models import QuerySet

from fliperama.bus import handles
from fliperama.contracts.stats import (
    MATCHES_COUNTED_AHEAD,
    MAX_PAGE_SIZE,
    CountHistoryExport,
    GetHistory,
    GetRecentOpponents,
    HistoryFilter,
    HistoryPage,
    RecentOpponents,
)
from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.stats.models import MatchOpponent, Participation

EXPORTS_PER_MINUTE = 6
MAX_PAGE_NUMBER = 10**9
MATCHES_RECALLED = 200
TOURNAMENTS_RECALLED = 50


def fitting(player_id: UUID, wanted: HistoryFilter) -> QuerySet[Participation]:
    """Return the player's participations that match the filter, newest first."""
    # With an opponent, filter and sort on `MatchOpponent`, so that its index does both.
    via = "matchopponent__" if wanted.opponent_id else ""
    conditions = {
        f"{via}player_id": player_id,
        f"{via}opponent_id": wanted.opponent_id,
        f"{via}finished_at__gte": wanted.since,
        f"{via}finished_at__lt": wanted.before,
        "game": wanted.game,
        "type": wanted.type,
        "result": wanted.result,
        "tournament": wanted.tournament,
        "is_assisted": wanted.is_assisted,
    }
    given = {name: value for name, value in conditions.items() if value not in (None, "")}
    return Participation.objects.filter(**given).order_by(f"-{via}finished_at", f"{via}id")


@handles(GetHistory)
def get_history(request: GetHistory) -> HistoryPage:
    mine = fitting(request.actor.player_id, request.filter)
    size = max(1, min(request.size, MAX_PAGE_SIZE))
    number = max(1, min(request.page, MAX_PAGE_NUMBER))
    counted = mine.order_by().values("id")[: number * size + MATCHES_COUNTED_AHEAD].count()
    pages = max(1, ceil(counted / size))
    number = min(number, pages)
    page = mine.select_related("match").defer("tally", "match__study")
    shown = list(page[(number - 1) * size : number * size])
    changes = {
        row.match_id: row.rating_after - row.rating_before
        for row in shown
        if row.rating_after is not None and row.rating_before is not None
    }
    return HistoryPage([row.match.info() for row in shown], number, pages, changes)


@handles(CountHistoryExport)
def count_history_export(request: CountHistoryExport) -> None:
    RateLimiter("history-exports", EXPORTS_PER_MINUTE, 60).spend(request.actor.player_id)


@handles(GetRecentOpponents)
def get_recent_opponents(request: GetRecentOpponents) -> RecentOpponents:
    mine = fitting(request.actor.player_id, HistoryFilter())
    recent = list(mine.values_list("id", "tournament")[:MATCHES_RECALLED])
    faced = MatchOpponent.objects.filter(participation__in=[number for number, _ in recent])
    opponents = faced.order_by("-finished_at").values_list("opponent_id", flat=True)
    codes = dict.fromkeys(code for _, code in recent if code)
    older = mine.filter(tournament__gt="").order_by("tournament").values_list("tournament")
    codes |= dict.fromkeys(code for (code,) in older.distinct()[:TOURNAMENTS_RECALLED])
    return RecentOpponents(list(dict.fromkeys(opponents)), list(codes)[:TOURNAMENTS_RECALLED])
