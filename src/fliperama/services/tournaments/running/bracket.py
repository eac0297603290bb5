"""Keeps a started tournament's stored series in step with its bracket, and calls entrants."""

from collections.abc import Mapping
from datetime import timedelta
from functools import cached_property

from django.utils import timezone

from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.state import (
    DecidedBy,
    LogAction,
    SeriesMatch,
    TournamentPhase,
)
from fliperama.services.tournaments import double_booking, fixtures
from fliperama.services.tournaments.formats.bracket import (
    UNCONTESTED,
    Pairing,
    SeriesResult,
    next_up,
)
from fliperama.services.tournaments.formats.late_entry import late_place
from fliperama.services.tournaments.formats.standings import who_is_out
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow
from fliperama.services.tournaments.running.base import RunningTournament
from fliperama.services.tournaments.transactions import log

MAX_CANCELLED = 3
"""After this many cancelled matches in a row, whoever missed the last one forfeits.

Otherwise someone who presses Ready and never connects would hold everyone up for good.
"""


class RunningBracket(RunningTournament):
    """An elimination, a round robin or a Swiss."""

    def __init__(self, tournament: Tournament) -> None:
        super().__init__(tournament)
        self.bracket = self._stored.bracket(tournament, self.entrants)

    def advance(self, *, yields_players: bool = True) -> None:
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
        elif phase == TournamentPhase.FINISHED and tournament.night:
            raise Refusal(Reason.ITEM_OVER)  # Its people are being led through the next item.
        elif phase in (
            TournamentPhase.RUNNING,
            TournamentPhase.FINISHED,
        ):  # A ruling can reopen it.
            tournament.phase, tournament.finished_at = TournamentPhase.RUNNING, None
            self._call_free_entrants(pairings, yields_players)
        self.save(lists=tournament.phase != phase)

    def contested(self, key: str) -> tuple[list[EntrantRow], SeriesResult | None]:
        """A bye, a walkover, and a series that lacks an entrant take no ruling."""
        if (pairing := self.bracket.pairing(key)) is None:
            raise Refusal(Reason.NO_SUCH_SERIES)
        if min(pairing.sides) < 0 or (pairing.result and pairing.result.how in UNCONTESTED):
            raise Refusal(Reason.BAD_RULING)
        return [self.entrants[seed] for seed in pairing.sides], pairing.result

    def count_match(
        self, row: SeriesRow, match: SeriesMatch, gone: tuple[int, ...], seed: int | None
    ) -> None:
        if seed is None:
            row.played += (match,)
        elif match.scores:
            row.add_turn(match, seed)
        recent = row.played[-MAX_CANCELLED:]
        is_stuck = len(recent) == MAX_CANCELLED and not any(match.scores for match in recent)
        if max(row.wins) > self.tournament.settings.best_of // 2:
            how = DecidedBy.FORFEIT if row.played[-1].is_forfeit else DecidedBy.PLAYED
            self.decide(row, row.wins.index(max(row.wins)), how)
        elif is_stuck and gone and not self.tournament.settings.is_party:
            self.forfeit(row, list(gone))

    def set_result(self, row: SeriesRow, result: SeriesResult) -> None:
        self.bracket.results[row.key] = result

    def undo(self, key: str) -> None:
        begun = set(filter(self._has_begun, self.bracket.dependants(key)))
        bots = {seed for seed, who in enumerate(self.entrants) if who.bot_level}
        for later in filter(self._peek, self.bracket.undo(key, begun, bots)):
            self.end_call(later)
            del self._changed[later]
            self._wiped.add(later)
        self.row(key).result = None

    def forfeit(self, row: SeriesRow, absent: list[int]) -> None:
        self.decide(row, 1 - absent[0] if len(absent) == 1 else None, DecidedBy.NO_SHOW)
        for side in absent:
            log(self.tournament, LogAction.NO_SHOW, entrant=self.called_to(row)[side], key=row.key)

    def make_room_for_latecomer(self) -> None:
        """Save the bracket with a place for the next seed. Add the entrant, and load it again."""
        bracket, tournament = self.bracket, self.tournament
        if (place := late_place(bracket, bracket.pairings(), self._has_begun)) is None:
            raise Refusal(Reason.ALREADY_STARTED)
        if bye := place.bye:
            self.undo(bye.slot.key)
        if bye and bracket.is_swiss:
            bracket.swiss_rounds[-1][-1] = bye.sides[0], bracket.count
        tournament.swiss_rounds = bracket.swiss_rounds
        tournament.latecomers = [*bracket.latecomers, bye.slot.place if bye else 0]
        self.save()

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
        self.mark_awaited({self.entrants[seed].id for seed in held})
        return held

    def _call(self, row: SeriesRow, pair: list[EntrantRow]) -> None:
        row.first_called, row.second_called = (who.id for who in pair)
        if not self.tournament.settings.is_party:
            row.deadline = timezone.now() + timedelta(seconds=self.tournament.settings.no_show_s)
        self._called_players.update(who.player_id for who in pair)
        row.ready = tuple(side for side, who in enumerate(pair) if who.bot_level)
        if len(row.ready) == 2:
            fixtures.request_match(self.tournament, row, pair, self._bot_numbers)

    def _mark_who_is_out(self, seeds: set[int]) -> None:
        out = {self.entrants[seed].id for seed in seeds}
        were_out = {who.id for who in self.entrants if who.is_out}
        self.update_entrants(out - were_out, is_out=True)
        self.update_entrants(were_out - out, is_out=False)
