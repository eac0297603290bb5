"""Keeps a started tournament's stored series in step with its bracket, and calls entrants."""

from collections.abc import Mapping
from copy import copy
from datetime import timedelta
from functools import cached_property
from uuid import UUID, uuid4

from django.utils import timezone

from fliperama import bus
from fliperama.contracts.matches import MatchCalledOff
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.notifications import TournamentNewsKind
from fliperama.contracts.tournaments.state import DecidedBy, TournamentPhase
from fliperama.services.tournaments import double_booking, fixtures, rows, snapshots, transactions
from fliperama.services.tournaments.formats.bracket import Pairing, SeriesResult, next_up
from fliperama.services.tournaments.formats.standings import who_is_out
from fliperama.services.tournaments.models import Entrant, Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow
from fliperama.services.tournaments.transactions import notify


class RunningTournament:
    """A tournament with its bracket, for one change.

    Hold the tournament's lock, and call `advance` or `save` last: no series is written until then.
    """

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.entrants = rows.placed(tournament)
        self._seeds = {who.id: seed for seed, who in enumerate(self.entrants)}
        self._stored = snapshots.load(tournament, snapshots.latest(tournament.code))
        self.bracket = self._stored.bracket(tournament, self.entrants)
        self._changed: dict[str, SeriesRow] = {}
        self._wiped: set[str] = set()
        self._called_players: set[UUID | None] = set()
        self._released_players: set[UUID | None] = set()

    def pairing(self, key: str) -> Pairing:
        if pairing := self.bracket.pairing(key):
            return pairing
        raise Refusal(Reason.NO_SUCH_SERIES)

    def row(self, key: str) -> SeriesRow:
        """Return the series' row to be changed. It will be saved."""
        if key not in self._changed:
            self._changed[key] = copy(self._peek(key)) or SeriesRow(self.tournament.code, key)
        return self._changed[key]

    def calls(self) -> list[SeriesRow]:
        """Return the series that are called or live, to be read only."""
        found = map(self._peek, sorted(self._stored.called.union(self._changed)))
        return [row for row in found if row and row.called]

    def called_to(self, row: SeriesRow) -> list[EntrantRow]:
        return [self.entrants[self._seeds[entrant_id]] for entrant_id in row.called]

    def advance(self, *, yields_players: bool = True) -> None:
        """Store new results, with the byes and walkovers that follow, and call whoever is free.

        With `yields_players`, a tournament that has been waiting for a player gets them first.
        """
        tournament, phase, stored = self.tournament, self.tournament.phase, self._stored.results
        pairings = self.bracket.settle()
        tournament.swiss_rounds = self.bracket.swiss_rounds
        for key, result in self.bracket.results.items():
            if stored.get(key) is not result:
                self.row(key).result = result
                self.end_call(key)
        self._mark_who_is_out(who_is_out(self.bracket, pairings))
        if self.bracket.is_decided:
            self._finish()
        elif phase != TournamentPhase.PAUSED:  # A ruling can reopen a finished tournament.
            tournament.phase, tournament.finished_at = TournamentPhase.RUNNING, None
            self._call_free_entrants(pairings, yields_players)
        self.save(lists=tournament.phase != phase)

    def save(self, *, lists: bool = False) -> None:
        """Write the changes, and tell the players whose calls have begun or ended."""
        tournament = self.tournament
        if self._wiped:
            tournament.series.filter(key__in=self._wiped).delete()
            tournament.epoch = uuid4()
        # A new call takes the place of the old one's notification.
        notify(
            tournament, TournamentNewsKind.CALL_OVER, self._released_players - self._called_players
        )
        notify(tournament, TournamentNewsKind.CALLED, self._called_players)
        transactions.save_and_push(tournament, self._changed.values(), lists=lists)

    def decide(self, row: SeriesRow, winner: int | None, how: DecidedBy) -> None:
        result = SeriesResult(winner, how, row.wins, row.scores, row.leavers)
        self.bracket.results[row.key] = result

    def undo(self, key: str) -> None:
        begun = {other for other in self.bracket.dependants(key) if self._has_begun(other)}
        bots = {seed for seed, who in enumerate(self.entrants) if who.bot_level}
        for later in filter(self._peek, self.bracket.undo(key, begun, bots)):
            self.end_call(later)
            del self._changed[later]
            self._wiped.add(later)
        self.row(key).result = None

    def end_call(self, key: str) -> None:
        """Free the series' entrants, and call off its match if one is running."""
        row = self.row(key)
        if row.match_id:
            bus.publish(MatchCalledOff(row.match_id))
        unready = (who for side, who in enumerate(self.called_to(row)) if side not in row.ready)
        self._released_players.update(who.player_id for who in unready)
        row.first_called = row.second_called = row.deadline = row.match_id = None
        row.ready, row.is_live = (), False

    def _peek(self, key: str) -> SeriesRow | None:
        """Return the series' row as it now stands, if it has one, to be read only."""
        stored = None if key in self._wiped else self._stored.by_key.get(key)
        return self._changed.get(key, stored)

    def _has_begun(self, key: str) -> bool:
        row = self._peek(key)
        return row is not None and row.has_begun

    @cached_property
    def _bot_numbers(self) -> dict[int, int]:
        bot_ids = sorted(who.id for who in self.entrants if who.bot_level)
        return {entrant_id: number for number, entrant_id in enumerate(bot_ids, 1)}

    def _call_free_entrants(self, pairings: Mapping[str, Pairing], yields_players: bool) -> None:
        busy = {self._seeds[entrant_id] for row in self.calls() for entrant_id in row.called}
        is_keyboard_taken = any(self.entrants[seed].nickname for seed in busy)
        due = self.bracket.playable(pairings, busy)
        interrupted = [pairing for pairing in due if self._peek(pairing.slot.key)]
        held = self._held_up(due, interrupted, yields_players)
        for pairing in next_up(interrupted + due, busy | held):
            pair = [self.entrants[seed] for seed in pairing.sides]
            needs_keyboard = any(who.nickname for who in pair)
            if not (needs_keyboard and is_keyboard_taken):
                is_keyboard_taken |= needs_keyboard
                self._call(self.row(pairing.slot.key), pair)

    def _held_up(
        self, due: list[Pairing], interrupted: list[Pairing], yields_players: bool
    ) -> set[int]:
        """Return the seeds that another tournament holds up, and record that they are awaited."""
        seeds = {seed for pairing in due for seed in pairing.sides}
        people = {who: seed for seed in seeds if (who := self.entrants[seed].player_id)}
        held = {people[who] for who in double_booking.busy_elsewhere(self.tournament, people)}
        if yields_players:  # Players are not given up between two matches of one series.
            begun = (pairing for pairing in interrupted if self._has_begun(pairing.slot.key))
            mid_series = {seed for pairing in begun for seed in pairing.sides}
            awaited = double_booking.awaited_elsewhere(self.tournament, people)
            held |= {people[who] for who in awaited} - mid_series
        were_held = {seed for seed, who in enumerate(self.entrants) if who.awaited_since}
        self._update_entrants(held - were_held, awaited_since=timezone.now())
        self._update_entrants(were_held - held, awaited_since=None)
        return held

    def _call(self, row: SeriesRow, pair: list[EntrantRow]) -> None:
        row.first_called, row.second_called = (who.id for who in pair)
        if not self.tournament.settings.is_party:
            row.deadline = timezone.now() + timedelta(seconds=self.tournament.settings.no_show_s)
        self._called_players.update(who.player_id for who in pair)
        row.ready = tuple(side for side, who in enumerate(pair) if who.bot_level)
        if len(row.ready) == 2:
            fixtures.request_match(self.tournament, row, pair, self._bot_numbers)

    def _mark_who_is_out(self, out: set[int]) -> None:
        were_out = {seed for seed, who in enumerate(self.entrants) if who.is_out}
        self._update_entrants(out - were_out, is_out=True)
        self._update_entrants(were_out - out, is_out=False)

    def _update_entrants(self, seeds: set[int], **columns: object) -> None:
        if seeds:
            ids = [self.entrants[seed].id for seed in seeds]
            Entrant.objects.filter(id__in=ids).update(**columns)

    def _finish(self) -> None:
        if self.tournament.phase != TournamentPhase.FINISHED:
            self.tournament.phase = TournamentPhase.FINISHED
            self.tournament.finished_at = timezone.now()
            transactions.notify_everyone(self.tournament, TournamentNewsKind.FINISHED)
