"""Remembers a tournament's stored series, so that only those that changed are read again."""

from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from uuid import UUID

import msgspec
from django.db import transaction

from fliperama.contracts.tournaments.state import DecidedBy
from fliperama.services.tournaments import rows
from fliperama.services.tournaments.formats.arena import ArenaRecord, Meeting, record_of
from fliperama.services.tournaments.formats.bracket import Bracket, SeriesResult
from fliperama.services.tournaments.formats.layout import Pair
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow

MAX_CACHED_TOURNAMENTS = 32
COUNTED_IN_ARENA = (DecidedBy.PLAYED, DecidedBy.FORFEIT, DecidedBy.AWARDED)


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
    keys_by_entrant: dict[int, frozenset[str]] = field(default_factory=dict)
    records: dict[int, ArenaRecord] = field(default_factory=dict)
    """These two are an arena's, and have only the entrants who have been paired."""

    def records_of(self, entrants: list[EntrantRow]) -> dict[int, ArenaRecord]:
        return {who.id: self.records.get(who.id) or ArenaRecord() for who in entrants}

    def bracket(self, tournament: Tournament, entrants: list[EntrantRow]) -> Bracket:
        """Return a bracket that the caller may change."""
        return Bracket(
            tournament.settings,
            count=len(entrants),
            results=self.results.copy(),
            gone={seed for seed, entrant in enumerate(entrants) if entrant.is_gone},
            swiss_rounds=msgspec.convert(tournament.swiss_rounds, list[list[Pair]]),
            latecomers=tuple(tournament.latecomers or ()),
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
    snapshot = replace(with_changes(known, changed), revision=tournament.revision)
    # A revision that is rolled back is used again, so its rows must not be remembered.
    transaction.on_commit(partial(setattr, _latest(tournament.code), "snapshot", snapshot))
    return snapshot


def with_changes(known: SeriesSnapshot, changed: list[SeriesRow]) -> SeriesSnapshot:
    if not changed:
        return known
    fresh, results = {row.key: row for row in changed}, known.results.copy()
    for row in changed:
        if row.result:
            results[row.key] = row.result
        else:
            results.pop(row.key, None)
    added = _lengths_ms(changed)
    removed = _lengths_ms([known.by_key[key] for key in fresh if key in known.by_key])
    by_key = known.by_key | fresh
    keys: dict[int, frozenset[str]] = {}
    for row in changed:
        for who in row.pair or ():
            keys[who] = (keys.get(who) or known.keys_by_entrant.get(who, frozenset())) | {row.key}
    records = {who: _record(who, [by_key[key] for key in own]) for who, own in keys.items()}
    return replace(
        known,
        by_key=by_key,
        keys_by_entrant=known.keys_by_entrant | keys,
        records=known.records | records,
        results=results,
        called=known.called.difference(fresh).union(row.key for row in changed if row.called),
        match_count=known.match_count + len(added) - len(removed),
        played_ms=known.played_ms + sum(added) - sum(removed),
    )


def _record(entrant_id: int, series: list[SeriesRow]) -> ArenaRecord:
    meetings = []
    for row in sorted(series, key=lambda row: row.place):
        if row.pair and (result := row.result) and result.how in COUNTED_IN_ARENA:
            side = row.pair.index(entrant_id)
            outcome = 0 if result.winner is None else 1 if result.winner == side else -1
            lead = result.scores[side] - result.scores[1 - side]
            meetings.append(Meeting(row.pair[1 - side], outcome, lead, side in result.leavers))
    return record_of(meetings)


def _lengths_ms(series: list[SeriesRow]) -> list[int]:
    return [match.duration_ms for row in series for match in row.played if match.scores]
