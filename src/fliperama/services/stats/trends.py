"""Adds up a player's latest matches."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from math import ceil
from uuid import UUID

from fliperama.bus import handles
from fliperama.contracts.analysis import Tally, added
from fliperama.contracts.stats import (
    MATCHES_SUMMED,
    GetRivalPerformance,
    GetTrend,
    HistoryFilter,
    Performance,
    PlayerResult,
    Trend,
)
from fliperama.services.stats.history import fitting

MAX_STRETCHES = 20

Row = tuple[datetime, str, Tally, int | None]


@handles(GetTrend)
def get_trend(request: GetTrend) -> Trend:
    rows = _latest(request.actor.player_id, request.filter)
    half, step = len(rows) // 2, max(1, ceil(len(rows) / MAX_STRETCHES))
    # Cut from the end, so that it is the oldest stretch that may be short.
    stretches = [_total(rows[max(0, end - step) : end]) for end in range(len(rows), 0, -step)]
    return Trend(_total(rows), _total(rows[:half]), _total(rows[half:]), stretches[::-1])


@handles(GetRivalPerformance)
def get_rival_performance(request: GetRivalPerformance) -> Performance:
    total = _total(_latest(request.player_id, HistoryFilter(game=request.game, is_assisted=False)))
    return Performance(total.results, total.tally, rating=total.rating)


def _latest(player_id: UUID, wanted: HistoryFilter) -> list[Row]:
    """Return the player's latest matches that fit, oldest first."""
    played = fitting(player_id, wanted).exclude(result__in=("", PlayerResult.CANCELLED))
    rows = played.values_list("finished_at", "result", "tally", "rating_after")
    return list(rows[:MATCHES_SUMMED])[::-1]


def _total(rows: Sequence[Row]) -> Performance:
    if not rows:
        return Performance({}, {})
    times, results, tallies, ratings = zip(*rows, strict=True)
    rating = next((rating for rating in reversed(ratings) if rating is not None), None)
    counts = dict(Counter(map(PlayerResult, results)))
    return Performance(counts, added(tallies), times[-1], rating)
