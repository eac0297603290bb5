"""Divides the time that each person was present, and not resting, into playing and waiting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bench.arena import matches
from bench.arena.matches import SeenMatch
from bench.guests.observations import Event, Observations


class Span(NamedTuple):
    start: float
    end: float


class Wait(NamedTuple):
    seconds: float
    follows_match: bool
    """If not, it follows Start, a late arrival or a return."""
    is_answered: bool
    """Whether a count-in ended it."""


@dataclass(frozen=True)
class Attendance:
    """One person's."""

    present: list[Span]
    """Only their own choices take time out of it. A rest that they did not ask for does not."""
    playing: list[Span]
    """From each scored match's count-in to its end, in order."""

    def waits(self, until: float) -> Iterator[Wait]:
        for start, end in _before(self.present, until):
            since, follows_match = start, False
            for match in (m for m in self.playing if m.end > start and m.start < end):
                if match.start >= since:
                    yield Wait((match.start - since) / 1000, follows_match, is_answered=True)
                since, follows_match = match.end, True
            if since < end:
                yield Wait((end - since) / 1000, follows_match, is_answered=False)


def of_everyone(seen: Observations, started_at: float) -> dict[str, Attendance]:
    """By visitor, for all who pressed Join."""
    scored = [match for match in matches.played(seen) if not match.is_cancelled]
    return {
        visitor: Attendance(present, _playing(visitor, scored))
        for visitor, events in seen.events_by_visitor().items()
        if (present := _present(events, started_at, seen.stopped_at))
    }


def playing_share(people: Sequence[Attendance], until: float) -> float | None:
    present_ms = playing_ms = 0.0
    for person in people:
        for start, end in _before(person.present, until):
            present_ms += end - start
            playing_ms += sum(max(0, min(end, m.end) - max(start, m.start)) for m in person.playing)
    return round(playing_ms / present_ms, 3) if present_ms else None


def _before(spans: Sequence[Span], until: float) -> list[Span]:
    return [Span(start, min(end, until)) for start, end in spans if start < until]


def _present(events: Sequence[Event], started_at: float, stopped_at: float) -> list[Span]:
    spans, since = [], None
    for kind, _, at in events:
        if kind in ("join", "back") and since is None:
            since = max(at, started_at)
        elif kind == "away" and since is not None:
            spans.append(Span(since, at))
            since = None
    return spans if since is None else [*spans, Span(since, stopped_at)]


def _playing(visitor: str, scored: Sequence[SeenMatch]) -> list[Span]:
    return [
        Span(match.counted_in_at[visitor], match.ended_at or match.closed_at)
        for match in scored
        if visitor in match.counted_in_at
    ]
