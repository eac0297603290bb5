"""The view of an elimination, a round robin or a Swiss."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cached_property

from msgspec.structs import replace

from fliperama.contracts.tournaments.state import (
    DecidedBy,
    EntrantStatus,
    SeriesInfo,
    SeriesSide,
    SeriesStatus,
    TournamentInfo,
)
from fliperama.services.tournaments import fixtures
from fliperama.services.tournaments.formats.bracket import Pairing
from fliperama.services.tournaments.formats.estimate import series_to_go
from fliperama.services.tournaments.formats.late_entry import late_place
from fliperama.services.tournaments.formats.layout import NOBODY, SlotSource, Source
from fliperama.services.tournaments.formats.standings import Tally
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.snapshots import SeriesSnapshot
from fliperama.services.tournaments.views.base import TournamentView, progress_of, with_rulings

FIRST_GUESS_S = 120
"""The assumed length of a match, until one has been played in this tournament."""
GETTING_READY_S = 30
MATCHES_PER_SERIES = {1: 1, 3: 2.5, 5: 4.125}
"""The expected number of matches between equal players, by `best_of`."""


class BracketView(TournamentView):
    def __init__(self, tournament: Tournament, stored: SeriesSnapshot, tally: Tally) -> None:
        super().__init__(tournament, stored)
        self._bracket = stored.bracket(tournament, self._entrants)
        self._pairings = self._bracket.pairings() if self._has_started else {}
        if self._has_started:
            self.info = self._with_standings(tally)

    @cached_property
    def paired_rounds(self) -> int:
        return self._bracket.paired_rounds if self._has_started else 0

    def _with_standings(self, tally: Tally) -> TournamentInfo:
        entrants, bracket, pairings = self._entrants, self._bracket, self._pairings
        barred = {n for n, who in enumerate(entrants) if who.status == EntrantStatus.DISQUALIFIED}
        ranked = tally.standings(bracket, pairings, barred)
        to_go = series_to_go(bracket, pairings, ranked) if self._is_running else 0
        is_open = self.info.takes_latecomers
        return replace(
            self.info,
            standings=tuple(replace(s, entrant_id=entrants[s.entrant_id].id) for s in ranked),
            rounds=bracket.rounds,
            ends_at=self._estimated_end(to_go) if self._is_running else None,
            takes_latecomers=is_open and late_place(bracket, pairings, self._has_begun) is not None,
        )

    def _has_begun(self, key: str) -> bool:
        return key in self.stored.by_key and self.stored.by_key[key].has_begun

    def _estimated_end(self, series_left: int) -> datetime:
        count, played_ms = self.stored.match_count, self.stored.played_ms
        match_s = (played_ms / count / 1000 if count else FIRST_GUESS_S) + GETTING_READY_S
        matches = series_left * MATCHES_PER_SERIES[self.tournament.settings.best_of]
        return self.tournament.changed_at + timedelta(seconds=matches * match_s)

    def _board_info(self, round_number: int) -> tuple[TournamentInfo, int]:
        if self.paired_rounds:
            round_number = round_number or self._bracket.current_round
            keys = {*self._bracket.keys_of_round(round_number), *self.stored.called}
            series = tuple(map(self._series, _in_order(self._pairings[key] for key in keys)))
        else:
            series = self.all_series()
        ends_at = self.info.ends_at and _nearest_minute(self.info.ends_at)
        return replace(self.info, series=series, ends_at=ends_at), round_number

    def _describe_all_series(self) -> tuple[SeriesInfo, ...]:
        return tuple(map(self._series, self._pairings.values()))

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
            progress, matches, winner, how = progress_of(row), row.played, None, None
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


def _in_order(pairings: Iterable[Pairing]) -> list[Pairing]:
    return sorted(pairings, key=lambda pairing: (pairing.slot.round, pairing.slot.place))


def _nearest_minute(moment: datetime) -> datetime:
    return (moment + timedelta(seconds=30)).replace(second=0, microsecond=0)
