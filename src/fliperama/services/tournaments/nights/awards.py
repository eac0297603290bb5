"""A night's awards, which need no place on the podium."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, groupby
from uuid import UUID

from fliperama.contracts.tournaments.nights import Award, AwardKind, FigureRecord
from fliperama.services.tournaments.nights.table import DRAWN, LOST, WON, ItemResult

MIN_MATCHES_TO_IMPROVE = 4
MIN_STREAK = 3
STEPS = {WON: 1, DRAWN: 0, LOST: -1}


def awards_of(results: Iterable[ItemResult], ranking: Sequence[UUID]) -> list[Award]:
    """`results` are in the order of play. A tie goes to whoever is lower in `ranking`."""
    own: defaultdict[UUID, list[ItemResult]] = defaultdict(list)
    for result in results:
        own[result.player_id].append(result)
    outcomes = {who: "".join(r.outcomes for r in own[who]) for who in reversed(ranking)}
    measures: dict[AwardKind, Callable[[str], int]] = {
        AwardKind.COMEBACK: comeback,
        AwardKind.IMPROVED: improvement,
        AwardKind.STREAK: streak,
    }
    entries = [
        Award(kind, who, measure(played))
        for kind, measure in measures.items()
        for who, played in outcomes.items()
    ]
    entries += (
        Award(AwardKind.RECORD, who, record.value, record)
        for who in outcomes
        for record in highest(record for result in own[who] for record in result.records)
    )
    best: dict[object, Award] = {}
    for entry in entries:
        title = (entry.record.game, entry.record.figure) if entry.record else entry.kind
        if entry.value > (best[title].value if title in best else 0):
            best[title] = entry
    return list(best.values())


def highest(records: Iterable[FigureRecord]) -> list[FigureRecord]:
    """Keep the highest value of each figure."""
    best: dict[tuple[str, str], FigureRecord] = {}
    for record in records:
        if record.value > best.setdefault((record.game, record.figure), record).value:
            best[record.game, record.figure] = record
    return list(best.values())


def comeback(outcomes: str) -> int:
    """The most by which losses led wins, as far as later wins made up for it."""
    leads = list(accumulate(map(STEPS.__getitem__, outcomes), initial=0))
    later_peaks = reversed(list(accumulate(reversed(leads), max)))
    return max(min(-lead, peak - lead) for lead, peak in zip(leads, later_peaks, strict=True))


def improvement(outcomes: str) -> int:
    """The share won in the second half less that in the first, in points. A draw is half a win."""
    if len(outcomes) < MIN_MATCHES_TO_IMPROVE:
        return 0
    half = len(outcomes) // 2
    first, second = (sum(map(STEPS.__getitem__, p)) for p in (outcomes[:half], outcomes[-half:]))
    return round(50 * (second - first) / half)


def streak(outcomes: str) -> int:
    longest = max((len(list(run)) for kind, run in groupby(outcomes) if kind == WON), default=0)
    return longest if longest >= MIN_STREAK else 0
