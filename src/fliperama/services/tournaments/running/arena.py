"""Runs an arena: counts its matches, pairs whoever is free, and warms up whoever is left over."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from fliperama import bus
from fliperama.contracts.matches import MatchCalledOff
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.state import (
    BracketSection,
    DecidedBy,
    SeriesMatch,
    TournamentPhase,
)
from fliperama.runtime import plain_sql
from fliperama.services.tournaments import double_booking, fixtures, snapshots
from fliperama.services.tournaments.formats import arena, arena_pairing
from fliperama.services.tournaments.formats.arena_pairing import Candidate
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow
from fliperama.services.tournaments.running.base import RunningTournament

LOOK_AT_RESULT = timedelta(seconds=3.5)
"""Nobody is paired for this long after a match, which also lets them press Rest."""
LAST_PAIRING = timedelta(seconds=10)
"""Nobody is paired this close to the bell."""
WARM_UP_AFTER_S = 5
"""It is longer than the wait for a first rematch, so that no warm-up is cut off as it loads."""
LOOK_AGAIN_S = 0.4
MAX_PAIRS_AT_ONCE = 12
"""A start is spread over a few seconds, or 200 phones would ask for their matches at once."""


class RunningArena(RunningTournament):
    def __init__(self, tournament: Tournament) -> None:
        super().__init__(tournament)
        self._now = timezone.now()
        self._series_count = len(self._stored.by_key)

    def advance(self, *, yields_players: bool = True) -> None:
        tournament, phase = self.tournament, self.tournament.phase
        for row in self.calls():
            if any(who.is_gone for who in self.called_to(row)):
                self.end_call(row.key)
        self._pair_if_open(yields_players)
        if tournament.closes_at and not self.calls():
            self._finish()
        self.save(lists=tournament.phase != phase)

    def look_again(self) -> None:
        """Like `advance`, when only time has passed. Unless something changes, no page is told."""
        before = list(self.entrants)
        self._pair_if_open(yields_players=True)
        if self._changed or self.entrants != before:
            self.save()
        else:
            plain_sql.update(self.tournament, "pairs_at")

    def contested(self, key: str) -> tuple[list[EntrantRow], SeriesResult | None]:
        if (row := self._peek(key)) is None or row.pair is None:
            raise Refusal(Reason.NO_SUCH_SERIES)
        return [self.entrant(entrant_id) for entrant_id in row.pair], row.result

    def count_match(
        self, row: SeriesRow, match: SeriesMatch, gone: tuple[int, ...], seed: int | None
    ) -> None:
        """Whoever left, or never came, is put to rest. A match that never began gives no points."""
        called = row.called
        self.update_entrants([called[side] for side in gone], is_resting=True)
        if match.scores:
            row.played = (match,)
            how = DecidedBy.FORFEIT if match.is_forfeit else DecidedBy.PLAYED
            self.decide(row, match.winner, how)
            self.update_entrants(called, free_at=match.finished_at + LOOK_AT_RESULT)
        else:
            self.decide(row, None, DecidedBy.NO_SHOW if gone else DecidedBy.VOID)

    def set_result(self, row: SeriesRow, result: SeriesResult) -> None:
        row.result = result
        self.end_call(row.key)

    def undo(self, key: str) -> None:
        self.row(key).result = None

    def end_call(self, key: str) -> None:
        """An arena's match is never played again, so with no result it is void."""
        super().end_call(key)
        row = self.row(key)
        row.result = row.result or SeriesResult(None, DecidedBy.VOID)

    def stop_play(self) -> None:
        super().stop_play()
        self._end_warm_ups(self.entrants)

    def _pair_if_open(self, yields_players: bool) -> None:
        tournament = self.tournament
        tournament.pairs_at = None
        is_open = tournament.phase == TournamentPhase.RUNNING and tournament.closes_at is None
        if not (is_open and tournament.bell_at):
            self._end_warm_ups(self.entrants)
            self.mark_awaited(set())
        elif self._now < tournament.bell_at - LAST_PAIRING:
            self._pair(yields_players)
        else:
            self.mark_awaited(set())

    def _pair(self, yields_players: bool) -> None:
        playing = {entrant_id for row in self.calls() for entrant_id in row.called}
        present = [who for who in self.entrants if not (who.is_gone or who.is_resting)]
        idle = [who for who in present if who.id not in playing]
        held = self._wanted_elsewhere(idle, yields_players)
        self.mark_awaited(held)
        candidates = self._candidates([who for who in idle if who.id not in held])
        pairs = []
        if sum(who.waited_s >= 0 for who in candidates.values()) >= 2:
            pairs = arena_pairing.pair(list(candidates.values()), len(present) > 2)
        for pair in pairs[:MAX_PAIRS_AT_ONCE]:
            self._start_match([self.entrant(candidates.pop(who).id) for who in pair])
        self._end_warm_ups(who for who in self.entrants if who.id not in candidates)
        for candidate in candidates.values() if len(pairs) <= MAX_PAIRS_AT_ONCE else ():
            if candidate.waited_s >= WARM_UP_AFTER_S and not self.entrant(candidate.id).warm_up_id:
                self._warm_up(self.entrant(candidate.id))
        is_lone = len(candidates) == 1 and self.entrant(next(iter(candidates))).warm_up_id
        if candidates and not is_lone:
            soonest_s = -max(who.waited_s for who in candidates.values())
            self.tournament.pairs_at = self._now + timedelta(seconds=max(soonest_s, LOOK_AGAIN_S))

    def _wanted_elsewhere(self, idle: list[EntrantRow], yields_players: bool) -> set[int]:
        people = {who.player_id: who.id for who in idle if who.player_id}
        wanted = double_booking.busy_elsewhere(self.tournament, people)
        if yields_players:
            wanted |= double_booking.awaited_elsewhere(self.tournament, people)
        return {people[player_id] for player_id in wanted}

    def _candidates(self, idle: list[EntrantRow]) -> dict[int, Candidate]:
        changed = list(self._changed.values())
        records = snapshots.with_changes(self._stored, changed).records_of(self.entrants)
        places = {who: place for place, who in enumerate(arena.ranked(records))}
        return {
            who.id: Candidate(
                id=who.id,
                rank=places[who.id] / max(1, len(places) - 1),
                waited_s=(self._now - self._free_at(who)).total_seconds(),
                opponents=records[who.id].opponents,
                team=who.team,
            )
            for who in idle
        }

    def _free_at(self, who: EntrantRow) -> datetime:
        return who.free_at or self.tournament.started_at or self._now

    def _start_match(self, pair: list[EntrantRow]) -> None:
        self._series_count += 1
        if self._series_count % 2 == 0:  # Otherwise the better placed would always have one side.
            pair.reverse()
        row = self.row(f"{BracketSection.ARENA}-1-{self._series_count}")
        row.pair = row.first_called, row.second_called = pair[0].id, pair[1].id
        row.ready = (0, 1)
        fixtures.request_match(self.tournament, row, pair, {})

    def _warm_up(self, who: EntrantRow) -> None:
        record = self._stored.records_of([who])[who.id]
        if match_id := fixtures.request_warm_up(self.tournament, who, record.won > record.lost):
            self.update_entrants([who.id], warm_up_id=match_id)

    def _end_warm_ups(self, entrants: Iterable[EntrantRow]) -> None:
        warming_up = {who.id: who.warm_up_id for who in entrants if who.warm_up_id}
        for match_id in warming_up.values():
            bus.publish(MatchCalledOff(match_id))
        self.update_entrants(warming_up, warm_up_id=None, is_warm_up_live=False)
