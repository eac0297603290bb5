"""Chooses which of the live matches a room would most like to watch."""

from collections.abc import Iterable, Mapping
from uuid import UUID

from fliperama.contracts.tournaments.state import BracketSection, SeriesInfo, SeriesStatus

SECTIONS = (
    BracketSection.FINAL,
    BracketSection.WINNERS,
    BracketSection.LOSERS,
    BracketSection.THIRD,
    BracketSection.GROUP,
    BracketSection.ARENA,
)


def by_interest(series: Iterable[SeriesInfo], places: Mapping[int, int]) -> list[SeriesInfo]:
    """The series that are being played, best first. A warm-up has no series, so it is never one.

    In an elimination, late rounds come first. Otherwise the pair with the highest places does.
    `places` is by entrant.
    """

    def dullness(each: SeriesInfo) -> tuple[int, ...]:
        pair = [places.get(who, len(places) + 1) for who in each.entrant_ids]
        lateness = 0 if each.section is BracketSection.GROUP else each.round
        return SECTIONS.index(each.section), -lateness, sum(pair), min(pair, default=0), each.place

    live = (each for each in series if each.progress is SeriesStatus.LIVE and each.match_id)
    return sorted(live, key=dullness)


def short_id(match_id: UUID | None) -> str:
    """Enough of an id to tell it from the others that are live. `stage.js` cuts ids alike."""
    return str(match_id)[:8]
