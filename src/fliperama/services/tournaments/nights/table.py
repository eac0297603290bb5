"""Turns places into points, and adds them up for a night and for a season."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.tournaments.nights import FigureRecord, ItemScore, NightStanding
from fliperama.contracts.tournaments.seasons import SeasonScore, SeasonStanding

FIRST_POINTS, LAST_POINTS = 100, 20
WON, DRAWN, LOST = "WDL"


class ItemResult(Struct, frozen=True, array_like=True):
    """How one person did in one item. It is stored, so new fields go last and have defaults."""

    player_id: UUID
    place: int
    """Among those who played."""
    points: int
    outcomes: str
    """`WON`, `DRAWN` or `LOST` for each of their matches, in the order of play."""
    records: tuple[FigureRecord, ...]


def points_for(place: int, count: int) -> int:
    """Even steps from first to last, so that every item weighs the same, however many played."""
    return FIRST_POINTS + (LAST_POINTS - FIRST_POINTS) * (place - 1) // max(1, count - 1)


def places_by(merits: Mapping[UUID, tuple[int, ...]]) -> dict[UUID, int]:
    """Return each one's place, best first. Higher is better, and equals share a place."""
    firsts: dict[tuple[int, ...], int] = {}
    ordered = sorted(merits, key=merits.__getitem__, reverse=True)
    return {who: firsts.setdefault(merits[who], place) for place, who in enumerate(ordered, 1)}


def night_table(items: Mapping[int, Sequence[ItemResult]]) -> list[NightStanding]:
    """`items` has the results by item id, in the order of play."""
    played = [results for results in items.values() if results]
    before = _night_places(played[:-1])
    own: defaultdict[UUID, dict[int, ItemResult]] = defaultdict(dict)
    for item_id, results in items.items():
        for result in results:
            own[result.player_id][item_id] = result
    table = []
    for who, place in _night_places(played).items():
        scores = tuple(ItemScore(item_id, r.place, r.points) for item_id, r in own[who].items())
        outcomes = "".join(result.outcomes for result in own[who].values())
        won, drawn, lost = map(outcomes.count, (WON, DRAWN, LOST))
        points = sum(score.points for score in scores)
        table.append(NightStanding(who, place, before.get(who), points, scores, won, drawn, lost))
    return table


def season_table(nights: Sequence[Mapping[UUID, int]], counted: int) -> list[SeasonStanding]:
    """`nights` has each night's places, which earn points as the places in an item do."""
    everyone = dict.fromkeys(who for places in nights for who in places)
    scores = {who: _season_scores(who, nights, counted) for who in everyone}
    merits = {who: _season_merit(filter(None, own)) for who, own in scores.items()}
    return [
        SeasonStanding(who, place, merits[who][0], merits[who][1], scores[who])
        for who, place in places_by(merits).items()
    ]


def _night_places(items: Sequence[Sequence[ItemResult]]) -> dict[UUID, int]:
    merits: defaultdict[UUID, list[int]] = defaultdict(lambda: [0] * (1 + len(items)))
    for age, results in enumerate(reversed(items), 1):
        for result in results:
            merits[result.player_id][0] += result.points
            merits[result.player_id][age] = 1 + len(results) - result.place
    return places_by({who: tuple(merit) for who, merit in merits.items()})


def _season_scores(
    who: UUID, nights: Sequence[Mapping[UUID, int]], counted: int
) -> tuple[SeasonScore | None, ...]:
    points = {n: points_for(p[who], len(p)) for n, p in enumerate(nights) if who in p}
    best = set(sorted(points, key=points.__getitem__, reverse=True)[:counted])
    return tuple(
        SeasonScore(places[who], points[n], n in best) if n in points else None
        for n, places in enumerate(nights)
    )


def _season_merit(scores: Iterable[SeasonScore]) -> tuple[int, ...]:
    attended = list(scores)
    return sum(score.points for score in attended if score.is_counted), len(attended)
