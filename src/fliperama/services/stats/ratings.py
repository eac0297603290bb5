"""Each player's rating in each game, and the leaderboards made of them."""

from dataclasses import asdict
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import player_topic
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchInfo, MatchKind
from fliperama.contracts.stats import (
    FIRST_RATING,
    GetLeaderboard,
    GetRatings,
    Leaderboard,
    MatchRated,
    RatedPlayer,
)
from fliperama.services.stats import glicko
from fliperama.services.stats.models import Rating, RecordedMatch
from fliperama.services.stats.ranked_players import places_shown, ranked

IDLE_PERIOD = timedelta(days=7)
MAX_ESTABLISHED_DEVIATION = 110


def contenders(match: MatchInfo) -> list[UUID]:
    """Return the players by seat if the match is rated, provided all are registered. Else none."""
    fixture = match.fixture
    players = [who.player_id for who in fixture.occupants if who.player_id]
    is_fair = len(set(players)) == len(fixture.occupants) > 1 and not match.substitutions
    is_decided = match.outcome is not None and match.outcome.result is not None
    counts = fixture.is_rated and fixture.kind is MatchKind.ONLINE and not fixture.nicknames
    return players if counts and is_fair and is_decided else []


def rate(recorded: RecordedMatch, match: MatchInfo, players: list[UUID]) -> None:
    now, ranks = recorded.finished_at, recorded.outcome["result"]["ranks"]
    first = asdict(glicko.GlickoRating()) | {"points": FIRST_RATING, "played_at": now}
    locked = Rating.objects.select_for_update()
    rows = {
        who: locked.get_or_create(player_id=who, game=recorded.game, defaults=first)[0]
        for who in sorted(players)
    }
    teams = find_game(recorded.game).mode(match.fixture.mode).teams
    skills = glicko.rate_match([_skill_at(rows[who], now) for who in players], teams, ranks)
    for who, skill in zip(players, skills, strict=True):
        row, points = rows[who], round(skill.rating)
        mine = recorded.participation_set.filter(player_id=who)
        mine.update(rating_before=row.points, rating_after=points)
        row.rating, row.deviation, row.volatility = skill.rating, skill.deviation, skill.volatility
        row.points, row.matches, row.played_at = points, row.matches + 1, max(row.played_at, now)
        row.save()
        bus.push(player_topic(who), MatchRated())


@handles(GetRatings)
def get_ratings(request: GetRatings) -> dict[UUID, int]:
    rows = Rating.objects.filter(game=request.game, player_id__in=request.player_ids)
    return dict(rows.values_list("player_id", "points"))


@handles(GetLeaderboard)
def get_leaderboard(request: GetLeaderboard) -> Leaderboard:
    rows = ranked(Rating.objects.filter(game=find_game(request.game).id), request)
    best = list(rows.order_by("-points", "id")[: places_shown(request)])
    points = [row.points for row in best]
    own = rows.filter(player_id=request.actor.player_id).first() if request.actor else None
    mine = _placed(own, 1 + rows.filter(points__gt=own.points).count()) if own else None
    return Leaderboard([_placed(row, 1 + points.index(row.points)) for row in best], mine)


def _placed(row: Rating, place: int) -> RatedPlayer:
    deviation = round(_skill_at(row, timezone.now()).deviation)
    is_provisional = deviation > MAX_ESTABLISHED_DEVIATION
    return RatedPlayer(place, row.player_id, row.points, deviation, is_provisional, row.matches)


def _skill_at(row: Rating, now: datetime) -> glicko.GlickoRating:
    skill = glicko.GlickoRating(row.rating, row.deviation, row.volatility)
    return glicko.rest(skill, (now - row.played_at) / IDLE_PERIOD)
