"""What every format does with its stored series: changing them, ending calls, and saving."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from copy import copy
from uuid import UUID, uuid4

from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.matches import MatchCalledOff
from fliperama.contracts.tournaments.notifications import TournamentNewsKind
from fliperama.contracts.tournaments.state import DecidedBy, SeriesMatch, TournamentPhase
from fliperama.services.tournaments import rows, snapshots, transactions
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.models import Entrant, Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow
from fliperama.services.tournaments.transactions import notify


class RunningTournament(ABC):
    """Hold the tournament's lock, and call `advance` or `save` last, which write the series."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.entrants = rows.placed(tournament)
        self._seeds = {who.id: seed for seed, who in enumerate(self.entrants)}
        self._stored = snapshots.load(tournament, snapshots.latest(tournament.code))
        self._changed: dict[str, SeriesRow] = {}
        self._wiped: set[str] = set()
        self._called_players: set[UUID | None] = set()
        self._released_players: set[UUID | None] = set()

    @abstractmethod
    def advance(self, *, yields_players: bool = True) -> None:
        """Store new results and all that follows from them, and call whoever is free.

        With `yields_players`, a tournament that has been waiting for a player gets them first.
        """

    @abstractmethod
    def contested(self, key: str) -> tuple[list[EntrantRow], SeriesResult | None]:
        """Return a series' two entrants and its result. Refuses one that takes no ruling."""

    @abstractmethod
    def count_match(
        self, row: SeriesRow, match: SeriesMatch, gone: tuple[int, ...], seed: int | None
    ) -> None:
        """Add a match to its series. `gone` are the sides that left. `seed` is the fixture's."""

    @abstractmethod
    def set_result(self, row: SeriesRow, result: SeriesResult) -> None: ...

    @abstractmethod
    def undo(self, key: str) -> None:
        """Take back a series' result, and all that followed from it."""

    def decide(self, row: SeriesRow, winner: int | None, how: DecidedBy) -> None:
        self.set_result(row, SeriesResult(winner, how, row.wins, row.scores, row.leavers))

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
        return [self.entrant(entrant_id) for entrant_id in row.called]

    def entrant(self, entrant_id: int) -> EntrantRow:
        return self.entrants[self._seeds[entrant_id]]

    def end_call(self, key: str) -> None:
        """Free the series' entrants, and call off its match if one is running."""
        row = self.row(key)
        if row.match_id:
            bus.publish(MatchCalledOff(row.match_id))
        unready = (who for side, who in enumerate(self.called_to(row)) if side not in row.ready)
        self._released_players.update(who.player_id for who in unready)
        row.first_called = row.second_called = row.deadline = row.match_id = None
        row.ready, row.is_live = (), False

    def stop_play(self) -> None:
        """End every call and match, with no result."""
        for row in self.calls():
            self.end_call(row.key)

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

    def mark_awaited(self, ids: set[int]) -> None:
        """Record which entrants another tournament holds up, and since when."""
        before = {who.id for who in self.entrants if who.awaited_since}
        self.update_entrants(ids - before, awaited_since=timezone.now())
        self.update_entrants(before - ids, awaited_since=None)

    def update_entrants(self, ids: Collection[int], **columns: object) -> None:
        if ids:
            Entrant.objects.filter(id__in=ids).update(**columns)
        for entrant_id in ids:
            self.entrants[self._seeds[entrant_id]] = replace(self.entrant(entrant_id), **columns)

    def _peek(self, key: str) -> SeriesRow | None:
        """Return the series' row as it now stands, if it has one, to be read only."""
        stored = None if key in self._wiped else self._stored.by_key.get(key)
        return self._changed.get(key, stored)

    def _finish(self) -> None:
        if self.tournament.phase != TournamentPhase.FINISHED:
            self.tournament.phase = TournamentPhase.FINISHED
            self.tournament.finished_at = timezone.now()
            transactions.notify_everyone(self.tournament, TournamentNewsKind.FINISHED)
