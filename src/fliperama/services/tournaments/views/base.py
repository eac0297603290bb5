"""What the views of all formats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from threading import Lock

from msgspec.structs import replace

from fliperama.contracts.tournaments.state import (
    BOARD_LOG_LINES,
    DecidedBy,
    EntrantInfo,
    EntrantStatus,
    LogEntryInfo,
    SeriesInfo,
    SeriesMatch,
    SeriesStatus,
    TournamentBoard,
    TournamentInfo,
    TournamentPhase,
)
from fliperama.services.tournaments import rows
from fliperama.services.tournaments.models import PLACED, REMOVED, UNDER_WAY, Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow
from fliperama.services.tournaments.snapshots import SeriesSnapshot

MAX_LOG_LINES = 1000
UNSEEDED = (EntrantStatus.INVITED, EntrantStatus.ABSENT)
STATUSES = {status.value: status for status in EntrantStatus}


class TournamentView(ABC):
    """Threads share a view. It describes series only once they are asked for, and then once."""

    def __init__(self, tournament: Tournament, stored: SeriesSnapshot) -> None:
        self.tournament, self.stored = tournament, stored
        everyone = rows.entrants(tournament)
        self._entrants = [who for who in everyone if who.status in PLACED]
        self._has_started = tournament.started_at is not None
        self._is_running = tournament.phase == TournamentPhase.RUNNING
        self._log = rows.latest_log(tournament, BOARD_LOG_LINES)
        self.follower_ids = rows.follower_ids(tournament)
        removed = (who.player_id for who in everyone if who.status == REMOVED)
        self.removed_ids = tuple(filter(None, removed))
        unseeded = ((0, who) for who in everyone if who.status in UNSEEDED)
        seeded = [*enumerate(self._entrants, 1), *unseeded]
        has_room = len(self._entrants) < tournament.settings.size
        self.info = TournamentInfo(
            summary=tournament.summary(len(self._entrants)),
            entrants=tuple(self._entrant(who, seed) for seed, who in seeded),
            series=(),
            standings=(),
            rounds=0,
            log=tuple(entry.info() for entry in self._log),
            ends_at=None,
            controls=tournament.controls,
            takes_latecomers=tournament.phase in UNDER_WAY and has_room,
        )
        """It has no series. Each format's view fills in the rest."""
        self._boards: dict[int, TournamentBoard] = {}
        self._all_series: tuple[SeriesInfo, ...] | None = None
        self._boards_lock, self._all_series_lock = Lock(), Lock()

    @cached_property
    def paired_rounds(self) -> int:
        return 0

    def board(self, round_number: int) -> TournamentBoard:
        round_number = max(0, min(round_number, self.paired_rounds))
        with self._boards_lock:
            if round_number not in self._boards:
                info, shown = self._board_info(round_number)
                viewers = self.follower_ids, self.removed_ids
                board = TournamentBoard(info, shown, self.paired_rounds, *viewers)
                self._boards[round_number] = board
            return self._boards[round_number]

    def all_series(self) -> tuple[SeriesInfo, ...]:
        with self._all_series_lock:
            if self._all_series is None:
                self._all_series = self._describe_all_series()
            return self._all_series

    def long_log(self) -> tuple[LogEntryInfo, ...]:
        """Return the latest `MAX_LOG_LINES` entries, without any that came after this revision."""
        if len(self._log) < BOARD_LOG_LINES:
            return self.info.log
        entries = rows.latest_log(self.tournament, MAX_LOG_LINES, last_id=self._log[0].id)
        return tuple(entry.info() for entry in entries)

    @abstractmethod
    def _board_info(self, round_number: int) -> tuple[TournamentInfo, int]:
        """Return a board's `info` and `round`."""

    @abstractmethod
    def _describe_all_series(self) -> tuple[SeriesInfo, ...]: ...

    def _entrant(self, who: EntrantRow, seed: int) -> EntrantInfo:
        is_busy = self._is_running and who.awaited_since is not None
        return EntrantInfo(
            *(who.id, seed, STATUSES[who.status], who.player_id, who.bot_level or None),
            *(who.nickname, is_busy, who.is_resting, who.team, who.live_warm_up_id),
        )


def with_rulings(row: SeriesRow) -> Iterator[SeriesMatch]:
    """Mark as overruled each side's wins beyond those that the GM's award credits it with."""
    result = row.result
    credited = list(result.wins) if result and result.how is DecidedBy.AWARDED else None
    for match in row.played:
        if credited is None or match.winner is None:
            yield match
        else:
            credited[match.winner] -= 1
            yield replace(match, is_overruled=credited[match.winner] < 0)


def progress_of(row: SeriesRow) -> SeriesStatus:
    if row.result:
        return SeriesStatus.DECIDED
    if row.called:
        return SeriesStatus.LIVE if row.is_live else SeriesStatus.CALLED
    return SeriesStatus.WAITING
