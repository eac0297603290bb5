"""A tournament at one revision, as everyone may see it."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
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
    SeriesSide,
    SeriesStatus,
    TournamentBoard,
    TournamentInfo,
    TournamentPhase,
)
from fliperama.services.tournaments import fixtures, rows
from fliperama.services.tournaments.formats.bracket import Pairing
from fliperama.services.tournaments.formats.estimate import series_to_go
from fliperama.services.tournaments.formats.layout import NOBODY, SlotSource, Source
from fliperama.services.tournaments.formats.standings import Tally
from fliperama.services.tournaments.models import PLACED, REMOVED, Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow
from fliperama.services.tournaments.snapshots import SeriesSnapshot

FIRST_GUESS_S = 120
"""The assumed length of a match, until one has been played in this tournament."""
GETTING_READY_S = 30
MATCHES_PER_SERIES = {1: 1, 3: 2.5, 5: 4.125}
"""The expected number of matches between equal players, by `best_of`."""
MAX_LOG_LINES = 1000
UNSEEDED = (EntrantStatus.INVITED, EntrantStatus.ABSENT)
STATUSES = {status.value: status for status in EntrantStatus}


class TournamentView:
    """Threads share a view. It describes series only once they are asked for, and then once."""

    def __init__(self, tournament: Tournament, stored: SeriesSnapshot, tally: Tally) -> None:
        self.tournament, self.stored = tournament, stored
        everyone = rows.entrants(tournament)
        self._entrants = [who for who in everyone if who.status in PLACED]
        self._has_started = tournament.started_at is not None
        self._bracket = stored.bracket(tournament, self._entrants)
        self._pairings = self._bracket.pairings() if self._has_started else {}
        self._log = rows.latest_log(tournament, BOARD_LOG_LINES)
        self.follower_ids = rows.follower_ids(tournament)
        removed = (who.player_id for who in everyone if who.status == REMOVED)
        self.removed_ids = tuple(filter(None, removed))
        self.info = self._info_without_series(everyone, tally)
        self._boards: dict[int, TournamentBoard] = {}
        self._all_series: tuple[SeriesInfo, ...] | None = None
        self._boards_lock, self._all_series_lock = Lock(), Lock()

    def board(self, round_number: int) -> TournamentBoard:
        paired = self._bracket.paired_rounds if self._has_started else 0
        round_number = max(0, min(round_number, paired))
        with self._boards_lock:
            if round_number not in self._boards:
                self._boards[round_number] = self._board(round_number, paired)
            return self._boards[round_number]

    def all_series(self) -> tuple[SeriesInfo, ...]:
        with self._all_series_lock:
            if self._all_series is None:
                self._all_series = tuple(map(self._series, self._pairings.values()))
            return self._all_series

    def long_log(self) -> tuple[LogEntryInfo, ...]:
        """Return the latest `MAX_LOG_LINES` entries, without any that came after this revision."""
        if len(self._log) < BOARD_LOG_LINES:
            return self.info.log
        entries = rows.latest_log(self.tournament, MAX_LOG_LINES, last_id=self._log[0].id)
        return tuple(entry.info() for entry in entries)

    def _info_without_series(self, everyone: list[EntrantRow], tally: Tally) -> TournamentInfo:
        entrants, bracket = self._entrants, self._bracket
        is_running = self.tournament.phase == TournamentPhase.RUNNING
        seeded = [
            *enumerate(entrants, 1),
            *((0, who) for who in everyone if who.status in UNSEEDED),
        ]
        barred = {n for n, who in enumerate(entrants) if who.status == EntrantStatus.DISQUALIFIED}
        ranked = tally.standings(bracket, self._pairings, barred) if self._has_started else []
        to_go = series_to_go(bracket, self._pairings, ranked) if is_running else 0
        return TournamentInfo(
            summary=self.tournament.summary(len(entrants)),
            entrants=tuple(_entrant(who, seed, is_running) for seed, who in seeded),
            series=(),
            standings=tuple(replace(s, entrant_id=entrants[s.entrant_id].id) for s in ranked),
            rounds=bracket.rounds if self._has_started else 0,
            log=tuple(entry.info() for entry in self._log),
            ends_at=self._estimated_end(to_go) if is_running else None,
            controls=self.tournament.controls,
        )

    def _estimated_end(self, series_left: int) -> datetime:
        count, played_ms = self.stored.match_count, self.stored.played_ms
        match_s = (played_ms / count / 1000 if count else FIRST_GUESS_S) + GETTING_READY_S
        matches = series_left * MATCHES_PER_SERIES[self.tournament.settings.best_of]
        return self.tournament.changed_at + timedelta(seconds=matches * match_s)

    def _board(self, round_number: int, paired: int) -> TournamentBoard:
        if paired:
            round_number = round_number or self._bracket.current_round
            keys = {*self._bracket.keys_of_round(round_number), *self.stored.called}
            series = tuple(map(self._series, _in_order(self._pairings[key] for key in keys)))
        else:
            series = self.all_series()
        ends_at = self.info.ends_at and _nearest_minute(self.info.ends_at)
        info = replace(self.info, series=series, ends_at=ends_at)
        return TournamentBoard(info, round_number, paired, self.follower_ids, self.removed_ids)

    def _series(self, pairing: Pairing) -> SeriesInfo:
        (key, section, number, place, sources), seeds, result = pairing
        row = self.stored.by_key.get(key)
        wins = result.wins if result else row.wins if row and row.played else (0, 0)
        ready = row.ready if row else ()
        sides = (
            self._side(seeds[0], sources[0], wins[0], 0 in ready),
            self._side(seeds[1], sources[1], wins[1], 1 in ready),
        )
        if row is None:
            return SeriesInfo(key, section, number, place, sides, SeriesStatus.WAITING)
        if result:
            matches = tuple(with_rulings(row)) if result.how is DecidedBy.AWARDED else row.played
            progress, turn, winner, how = SeriesStatus.DECIDED, None, result.winner, result.how
        else:
            pair = [self._entrants[seed] for seed in seeds] if row.called else []
            turn = fixtures.turn_of(self.tournament.settings, row, pair)
            progress, matches, winner, how = _progress(row), row.played, None, None
        return SeriesInfo(
            *(key, section, number, place, sides, progress, winner, how, row.deadline),
            match_id=row.match_id if row.is_live else None,
            turn=turn,
            score_to_beat=row.first_turn.match.scores[0] if row.first_turn else None,
            matches=matches,
        )

    def _side(self, seed: int, source: Source, wins: int, is_ready: bool) -> SeriesSide:
        entrant_id = self._entrants[seed].id if seed >= 0 else None
        comes_from, takes_loser = source if isinstance(source, SlotSource) else ("", False)
        return SeriesSide(entrant_id, seed == NOBODY, comes_from, takes_loser, wins, is_ready)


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


def _entrant(who: EntrantRow, seed: int, is_running: bool) -> EntrantInfo:
    is_busy = is_running and who.awaited_since is not None
    level = who.bot_level or None
    return EntrantInfo(
        who.id, seed, STATUSES[who.status], who.player_id, level, who.nickname, is_busy
    )


def _progress(row: SeriesRow) -> SeriesStatus:
    if row.called:
        return SeriesStatus.LIVE if row.is_live else SeriesStatus.CALLED
    return SeriesStatus.WAITING


def _in_order(pairings: Iterable[Pairing]) -> list[Pairing]:
    return sorted(pairings, key=lambda pairing: (pairing.slot.round, pairing.slot.place))


def _nearest_minute(moment: datetime) -> datetime:
    return (moment + timedelta(seconds=30)).replace(second=0, microsecond=0)
