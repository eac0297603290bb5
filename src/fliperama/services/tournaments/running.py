"""Keeps a started tournament's stored series in step with its bracket, and calls entrants."""

from datetime import timedelta
from uuid import UUID

import msgspec
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.matches import MatchCalledOff
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.notifications import TournamentNewsKind
from fliperama.contracts.tournaments.state import DecidedBy, EntrantStatus, TournamentPhase
from fliperama.services.tournaments import double_booking, fixtures, transactions
from fliperama.services.tournaments.formats.bracket import Bracket, Pairing, SeriesResult, next_up
from fliperama.services.tournaments.formats.layout import Pair
from fliperama.services.tournaments.formats.standings import standings
from fliperama.services.tournaments.models import Entrant, Series, Tournament
from fliperama.services.tournaments.transactions import notify


class RunningTournament:
    """A tournament with its bracket. To change it, hold its lock and call `advance` last."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.entrants = tournament.placed()
        self.rows = {row.key: row for row in tournament.series.all()}
        stored = {key: row.result for key, row in self.rows.items() if row.result}
        self.bracket = Bracket(
            tournament.settings,
            count=len(self.entrants),
            results=msgspec.convert(stored, dict[str, SeriesResult]),
            gone={seed for seed, entrant in enumerate(self.entrants) if entrant.is_gone},
            swiss_rounds=msgspec.convert(tournament.swiss_rounds, list[list[Pair]]),
        )
        self._stored = dict(self.bracket.results)

    @property
    def disqualified(self) -> list[int]:
        statuses = enumerate(who.status for who in self.entrants)
        return [seed for seed, status in statuses if status == EntrantStatus.DISQUALIFIED]

    def pairing(self, key: str) -> Pairing:
        if pairing := self.bracket.pairings().get(key):
            return pairing
        raise Refusal(Reason.NO_SUCH_SERIES)

    def row(self, key: str) -> Series:
        if key not in self.rows:
            self.rows[key] = Series(tournament=self.tournament, key=key)
        return self.rows[key]

    def called_to(self, row: Series) -> list[Entrant]:
        return [who for called in row.called or () for who in self.entrants if who.id == called]

    def advance(self, *, yields_players: bool = True) -> None:
        """Store new results, with the byes and walkovers that follow, and call whoever is free.

        With `yields_players`, a tournament that has been waiting for a player gets them first.
        """
        tournament, phase = self.tournament, self.tournament.phase
        pairings = self.bracket.settle()
        tournament.swiss_rounds = self.bracket.swiss_rounds
        for key, result in self.bracket.results.items():
            if self._stored.get(key) != result:
                self.row(key).result = msgspec.to_builtins(result)
                self.end_call(self.row(key))
        self._mark_who_is_out()
        if all(pairing.result for pairing in pairings.values()):
            self._finish()
        elif phase != TournamentPhase.PAUSED:  # A ruling can reopen a finished tournament.
            tournament.phase, tournament.finished_at = TournamentPhase.RUNNING, None
            self._call_free_entrants(list(pairings.values()), yields_players)
        transactions.save_and_push(tournament, lists=tournament.phase != phase)

    def decide(self, row: Series, winner: int | None, how: DecidedBy) -> None:
        result = SeriesResult(winner, how, row.wins, row.scores, row.leavers)
        self.bracket.results[row.key] = result

    def undo(self, key: str) -> None:
        begun = [other for other, row in self.rows.items() if row.has_begun]
        bots = {seed for seed, who in enumerate(self.entrants) if who.bot_level}
        for later in self.bracket.undo(key, begun, bots):
            self._stored.pop(later, None)
            if row := self.rows.pop(later, None):
                self.end_call(row)
                row.delete()
        self._stored.pop(key, None)
        self.row(key).result = None

    def get_ready(self, row: Series, sides: list[int], keyboard: UUID | None = None) -> None:
        """Mark the sides as ready, and request the match once both are.

        At a party, `keyboard` is the player whose browser will have the seats.
        """
        row.ready = sorted({*row.ready, *sides})
        if len(row.ready) == 2 and row.match_id is None:
            row.deadline = None
            pair = self.called_to(row)
            row.match_id = fixtures.request_match(self.tournament, row, pair, keyboard)
        row.save()

    def end_call(self, row: Series) -> None:
        """Free the series' entrants, and call off its match if one is running."""
        if row.match_id:
            bus.publish(MatchCalledOff(row.match_id))
        unready = (who for side, who in enumerate(self.called_to(row)) if side not in row.ready)
        notify(self.tournament, TournamentNewsKind.CALL_OVER, (who.player_id for who in unready))
        row.called = row.deadline = row.match_id = None
        row.ready, row.is_live = [], False
        row.save()

    def _call_free_entrants(self, pairings: list[Pairing], yields_players: bool) -> None:
        called = {entrant_id for row in self.rows.values() for entrant_id in row.called or ()}
        busy = [seed for seed, who in enumerate(self.entrants) if who.id in called]
        is_keyboard_taken = any(self.entrants[seed].nickname for seed in busy)
        pairings.sort(key=lambda pairing: pairing.slot.key not in self.rows)  # Begun ones first.
        for pairing in next_up(self._not_held_up(pairings, busy, yields_players), busy):
            pair = [self.entrants[seed] for seed in pairing.sides]
            needs_keyboard = any(who.nickname for who in pair)
            if not (needs_keyboard and is_keyboard_taken):
                is_keyboard_taken |= needs_keyboard
                self._call(self.row(pairing.slot.key), pair)

    def _not_held_up(
        self, pairings: list[Pairing], busy: list[int], yields_players: bool
    ) -> list[Pairing]:
        """Return the due series that no other tournament holds up, and record who is awaited."""
        here = set(busy)
        due = [p for p in pairings if p.is_playable and here.isdisjoint(p.sides)]
        seeds = {seed for pairing in due for seed in pairing.sides}
        people = {who: seed for seed in seeds if (who := self.entrants[seed].player_id)}
        held = {people[who] for who in double_booking.busy_elsewhere(self.tournament, people)}
        if yields_players:  # Players are not given up between two matches of one series.
            begun = (p for p in due if (row := self.rows.get(p.slot.key)) and row.has_begun)
            mid_series = {seed for pairing in begun for seed in pairing.sides}
            awaited = double_booking.awaited_elsewhere(self.tournament, people)
            held |= {people[who] for who in awaited} - mid_series
        for seed, entrant in enumerate(self.entrants):
            if (seed in held) != (entrant.awaited_since is not None):
                entrant.awaited_since = timezone.now() if seed in held else None
                entrant.save(update_fields=["awaited_since"])
        return [pairing for pairing in due if held.isdisjoint(pairing.sides)]

    def _call(self, row: Series, pair: list[Entrant]) -> None:
        row.called = [who.id for who in pair]
        if not self.tournament.settings.is_party:
            row.deadline = timezone.now() + timedelta(seconds=self.tournament.settings.no_show_s)
        notify(self.tournament, TournamentNewsKind.CALLED, (who.player_id for who in pair))
        self.get_ready(row, [side for side, who in enumerate(pair) if who.bot_level])

    def _mark_who_is_out(self) -> None:
        for standing in standings(self.bracket, self.disqualified):
            entrant = self.entrants[standing.entrant_id]
            if entrant.is_out != standing.is_out:
                entrant.is_out = standing.is_out
                entrant.save(update_fields=["is_out"])

    def _finish(self) -> None:
        if self.tournament.phase != TournamentPhase.FINISHED:
            self.tournament.phase = TournamentPhase.FINISHED
            self.tournament.finished_at = timezone.now()
            transactions.notify_everyone(self.tournament, TournamentNewsKind.FINISHED)
