"""Remembers a tournament's stored series, so that only those that changed are read again."""

from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from uuid import UUID

import msgspec
from django.db import transaction

from fliperama.services.tournaments import rows
from fliperama.services.tournaments.formats.bracket import Bracket, SeriesResult
from fliperama.services.tournaments.formats.layout import Pair
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow

MAX_CACHED_TOURNAMENTS = 32


@dataclass(frozen=True)
class SeriesSnapshot:
    """The stored series at one revision. Threads share it, so nothing in it may be changed."""

    epoch: UUID
    revision: int = -1
    by_key: dict[str, SeriesRow] = field(default_factory=dict)
    results: dict[str, SeriesResult] = field(default_factory=dict)
    called: frozenset[str] = frozenset()
    """The keys of the series that are called or live."""
    match_count: int = 0
    """Like `played_ms`, it leaves out the matches that were cancelled."""
    played_ms: int = 0

    def bracket(self, tournament: Tournament, entrants: list[EntrantRow]) -> Bracket:
        """Return a bracket that the caller may change."""
        return Bracket(
            tournament.settings,
            count=len(entrants),
            results=self.results.copy(),
            gone={seed for seed, entrant in enumerate(entrants) if entrant.is_gone},
            swiss_rounds=msgspec.convert(tournament.swiss_rounds, list[list[Pair]]),
        )


@dataclass
class Latest:
    """Holds the latest snapshot of one tournament."""

    snapshot: SeriesSnapshot | None = None


@lru_cache(maxsize=MAX_CACHED_TOURNAMENTS)
def _latest(code: str) -> Latest:
    return Latest()


def latest(code: str) -> SeriesSnapshot | None:
    return _latest(code).snapshot


def load(tournament: Tournament, known: SeriesSnapshot | None) -> SeriesSnapshot:
    """Bring `known` up to the tournament's revision, under its lock or in a repeatable read."""
    if not known or known.epoch != tournament.epoch or known.revision > tournament.revision:
        known = SeriesSnapshot(tournament.epoch)
    changed = rows.series_changed_since(tournament, known.revision)
    snapshot = replace(_with(known, changed) if changed else known, revision=tournament.revision)
    # A revision that is rolled back is used again, so its rows must not be remembered.
    transaction.on_commit(partial(setattr, _latest(tournament.code), "snapshot", snapshot))
    return snapshot


def _with(known: SeriesSnapshot, changed: list[SeriesRow]) -> SeriesSnapshot:
    fresh, results = {row.key: row for row in changed}, known.results.copy()
    for row in changed:
        if row.result:
            results[row.key] = row.result
        else:
            results.pop(row.key, None)
    added = _lengths_ms(changed)
    removed = _lengths_ms([known.by_key[key] for key in fresh if key in known.by_key])
    return replace(
        known,
        by_key=known.by_key | fresh,
        results=results,
        called=known.called.difference(fresh).union(row.key for row in changed if row.called),
        match_count=known.match_count + len(added) - len(removed),
        played_ms=known.played_ms + sum(added) - sum(removed),
    )


def _lengths_ms(series: list[SeriesRow]) -> list[int]:
    return [match.duration_ms for row in series for match in row.played if match.scores]
