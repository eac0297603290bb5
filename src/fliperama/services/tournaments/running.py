"""A tournament that has started: its bracket, its stored series, and the step that joins them."""

from datetime import timedelta
from uuid import UUID

import msgspec
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.matches import MatchCalledOff
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import (
    EntrantStatus,
    EntryMode,
    TournamentNewsKind,
    TournamentPhase,
)
from fliperama.services.tournaments import double_booking, fixtures, transactions
from fliperama.services.tournaments.formats.bracket import Bracket, Pairing, SeriesResult, next_up
from fliperama.services.tournaments.formats.layout import Pair
from fliperama.services.tournaments.formats.standings import standings
from fliperama.services.tournaments.models import Entrant, Series, Tournament


class RunningTournament:
    """Whoever changes one holds the tournament's lock, and calls `advance` last."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.entrants = tournament.placed()
        self.rows = {row.key: row for row in tournament.series.all()}
        stored = {key: row.verdict for key, row in self.rows.items() if row.verdict}
        self.bracket = Bracket(
            tournament.plan,
            count=len(self.entrants),
            verdicts=msgspec.convert(stored, dict[str, SeriesResult]),
            gone={seed for seed, entrant in enumerate(self.entrants) if entrant.is_gone},
            swiss_rounds=msgspec.convert(tournament.swiss_rounds, list[list[Pair]]),
        )
        self._stored = dict(self.bracket.verdicts)

    @property
    def is_party(self) -> bool:
        return self.tournament.plan.entry is EntryMode.PARTY

    @property
    def disqualified(self) -> list[int]:
        return [
            s for s, who in enumerate(self.entrants) if who.status == EntrantStatus.DISQUALIFIED
        ]

    def meeting(self, key: str) -> Pairing:
        if meeting := self.bracket.meetings().get(key):
            return meeting
        raise Refusal(RefusalReason.NO_SUCH_SERIES)

    def row(self, key: str) -> Series:
        if key not in self.rows:
            self.rows[key] = Series(tournament=self.tournament, key=key)
        return self.rows[key]

    def called_to(self, row: Series) -> list[Entrant]:
        return [who for called in row.called or () for who in self.entrants if who.id == called]

    def advance(self, *, gives_way: bool = True) -> None:
        """Store the verdicts, with the byes and walkovers that follow, and call who is free.

        If it `gives_way`, a tournament that has been waiting for someone gets them first.
        """
        tournament, phase = self.tournament, self.tournament.phase
        meetings = self.bracket.settle()
        tournament.swiss_rounds = self.bracket.swiss_rounds
        for key, verdict in self.bracket.verdicts.items():
            if self._stored.get(key) != verdict:
                self.row(key).verdict = msgspec.to_builtins(verdict)
                self.end_call(self.row(key))
        self._mark_who_is_out()
        if all(meeting.verdict for meeting in meetings.values()):
            self._finish()
        elif (
            tournament.phase != TournamentPhase.PAUSED
        ):  # A ruling can reopen one that had finished.
            tournament.phase, tournament.finished_at = TournamentPhase.RUNNING, None
            self._call_the_free(list(meetings.values()), gives_way)
        transactions.announce(tournament, lists=tournament.phase != phase)

    def undo(self, key: str) -> None:
        begun = [other for other, row in self.rows.items() if row.has_begun]
        bots = {seed for seed, who in enumerate(self.entrants) if who.bot_level}
        for later in self.bracket.undo(key, begun, bots):
            self._stored.pop(later, None)
            if row := self.rows.pop(later, None):
                self.end_call(row)
                row.delete()
        self._stored.pop(key, None)
        self.row(key).verdict = None

    def get_ready(self, row: Series, sides: list[int], keyboard: UUID | None = None) -> None:
        """At a party, `keyboard` is the player whose browser will have the seats."""
        row.ready = sorted({*row.ready, *sides})
        if len(row.ready) == 2 and row.match_id is None:
            row.deadline = None
            row.match_id = fixtures.request(self.tournament, row, self.called_to(row), keyboard)
        row.save()

    def end_call(self, row: Series) -> None:
        """Free the series' entrants, and call off its match if one is running."""
        if row.match_id:
            bus.publish(MatchCalledOff(row.match_id))
        unready = (who for side, who in enumerate(self.called_to(row)) if side not in row.ready)
        transactions.tell(
            self.tournament, TournamentNewsKind.CALL_OVER, (who.player_id for who in unready)
        )
        row.called = row.deadline = row.match_id = None
        row.ready, row.is_live = [], False
        row.save()

    def _call_the_free(self, meetings: list[Pairing], gives_way: bool) -> None:
        called = {entrant_id for row in self.rows.values() for entrant_id in row.called or ()}
        busy = [seed for seed, who in enumerate(self.entrants) if who.id in called]
        is_keyboard_taken = any(self.entrants[seed].nickname for seed in busy)
        meetings.sort(key=lambda meeting: meeting.slot.key not in self.rows)  # Begun ones first.
        for meeting in next_up(self._not_held_up(meetings, busy, gives_way), busy):
            pair = [self.entrants[seed] for seed in meeting.sides]
            needs_keyboard = any(who.nickname for who in pair)
            if not (needs_keyboard and is_keyboard_taken):
                is_keyboard_taken |= needs_keyboard
                self._call(self.row(meeting.slot.key), pair)

    def _not_held_up(
        self, meetings: list[Pairing], busy: list[int], gives_way: bool
    ) -> list[Pairing]:
        """The series that no other tournament holds up. Notes whom the rest are waiting for."""
        here = set(busy)
        due = [m for m in meetings if m.is_playable and here.isdisjoint(m.sides)]
        seeds = {seed for meeting in due for seed in meeting.sides}
        people = {who: seed for seed in seeds if (who := self.entrants[seed].player_id)}
        held = {people[who] for who in double_booking.busy_elsewhere(self.tournament, people)}
        if gives_way:  # But not between two matches of one series.
            begun = (m for m in due if (row := self.rows.get(m.slot.key)) and row.has_begun)
            wanted = {
                people[who] for who in double_booking.awaited_elsewhere(self.tournament, people)
            }
            held |= wanted - {seed for meeting in begun for seed in meeting.sides}
        for seed, entrant in enumerate(self.entrants):
            if (seed in held) != (entrant.awaited_since is not None):
                entrant.awaited_since = timezone.now() if seed in held else None
                entrant.save(update_fields=["awaited_since"])
        return [meeting for meeting in due if held.isdisjoint(meeting.sides)]

    def _call(self, row: Series, pair: list[Entrant]) -> None:
        row.called = [who.id for who in pair]
        if not self.is_party:
            row.deadline = timezone.now() + timedelta(seconds=self.tournament.plan.no_show_s)
        transactions.tell(
            self.tournament, TournamentNewsKind.CALLED, (who.player_id for who in pair)
        )
        self.get_ready(row, [side for side, who in enumerate(pair) if who.bot_level])

    def _mark_who_is_out(self) -> None:
        for standing in standings(self.bracket, self.disqualified):
            entrant = self.entrants[standing.entrant_id]
            if entrant.is_out != standing.is_out:
                entrant.is_out = standing.is_out
                entrant.save(update_fields=["is_out"])

    def _finish(self) -> None:
        if self.tournament.phase != TournamentPhase.FINISHED:
            self.tournament.phase, self.tournament.finished_at = (
                TournamentPhase.FINISHED,
                timezone.now(),
            )
            transactions.tell_everyone(self.tournament, TournamentNewsKind.FINISHED)
