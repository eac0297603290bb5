"""The view of an arena."""

from collections.abc import Iterable

from msgspec.structs import replace

from fliperama.contracts.tournaments.state import (
    ArenaClock,
    BracketSection,
    EntrantStatus,
    SeriesInfo,
    SeriesSide,
    TournamentInfo,
)
from fliperama.services.tournaments.formats import arena
from fliperama.services.tournaments.models import UNDER_WAY, Tournament
from fliperama.services.tournaments.rows import SeriesRow
from fliperama.services.tournaments.snapshots import SeriesSnapshot
from fliperama.services.tournaments.views.base import TournamentView, progress_of, with_rulings

LATEST_SERIES = 6


class ArenaView(TournamentView):
    def __init__(self, tournament: Tournament, stored: SeriesSnapshot) -> None:
        super().__init__(tournament, stored)
        entrants, settings, t = self._entrants, tournament.settings, tournament
        records = stored.records_of(entrants)
        gone = {who.id for who in entrants if who.is_gone}
        barred = {who.id for who in entrants if who.status == EntrantStatus.DISQUALIFIED}
        scores = (
            (who.team, records[who.id].points)
            for who in entrants
            if who.team is not None and who.id not in barred
        )
        is_on = t.phase in UNDER_WAY
        self.info = replace(
            self.info,
            standings=tuple(arena.standings(records, gone, barred)) if self._has_started else (),
            rounds=int(self._has_started),
            ends_at=t.closes_at or t.bell_at if self._is_running else None,
            takes_latecomers=self.info.takes_latecomers and t.closes_at is None,
            clock=ArenaClock(t.bell_at, t.paused_at, t.closes_at) if is_on and t.bell_at else None,
            teams=tuple(arena.team_standings(scores, len(settings.teams), settings.team_best)),
        )

    def _board_info(self, round_number: int) -> tuple[TournamentInfo, int]:
        # Results are kept in the order in which they were read, so the last are the latest.
        latest = [*self.stored.results][-LATEST_SERIES:]
        return replace(self.info, series=self._described([*self.stored.called, *latest])), 0

    def _describe_all_series(self) -> tuple[SeriesInfo, ...]:
        return self._described(self.stored.by_key)

    def _described(self, keys: Iterable[str]) -> tuple[SeriesInfo, ...]:
        series = (_series(self.stored.by_key[key]) for key in keys)
        return tuple(sorted(series, key=lambda each: each.place))


def _series(row: SeriesRow) -> SeriesInfo:
    result = row.result
    first, second = (
        SeriesSide(entrant_id, wins=result.wins[side] if result else 0, is_ready=not result)
        for side, entrant_id in enumerate(row.pair or ())
    )
    return SeriesInfo(
        *(row.key, BracketSection.ARENA, 1, row.place, (first, second), progress_of(row)),
        winner=result.winner if result else None,
        how=result.how if result else None,
        match_id=row.match_id if row.is_live else None,
        matches=tuple(with_rulings(row)),
    )
