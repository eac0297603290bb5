"""A tournament's rows as plain structs, which cost far less to load than models."""

from collections.abc import Collection
from datetime import UTC, datetime
from operator import attrgetter
from uuid import UUID

import msgspec
from msgspec import Struct

from fliperama.contracts.tournaments.state import LogAction, LogEntryInfo, SeriesMatch
from fliperama.runtime.plain_sql import insert, select, select_one
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.models import (
    GONE,
    PLACED,
    Entrant,
    Follower,
    LogEntry,
    Series,
    Tournament,
)

MAX_ID = 2**63 - 1


class EntrantRow(Struct, frozen=True, array_like=True, gc=False):
    id: int
    status: str
    order: int
    player_id: UUID | None
    bot_level: str
    nickname: str
    is_out: bool
    awaited_since: datetime | None
    team: int | None
    is_resting: bool
    free_at: datetime | None
    warm_up_id: UUID | None
    is_warm_up_live: bool

    @property
    def is_gone(self) -> bool:
        return self.status in GONE

    @property
    def live_warm_up_id(self) -> UUID | None:
        return self.warm_up_id if self.is_warm_up_live else None


class FirstTurn(Struct, frozen=True):
    """The seed and the first entrant's result, while two take turns at one keyboard."""

    seed: int
    match: SeriesMatch = msgspec.field(name="bout")


class SeriesRow(Struct, array_like=True, gc=False):
    """The columns of `Series`. No value is mutable, so a shallow copy is safe to change."""

    tournament_id: str
    key: str
    result: SeriesResult | None = None
    played: tuple[SeriesMatch, ...] = ()
    first_turn: FirstTurn | None = None
    first_called: int | None = None
    second_called: int | None = None
    ready: tuple[int, ...] = ()
    deadline: datetime | None = None
    match_id: UUID | None = None
    is_live: bool = False
    pair: tuple[int, int] | None = None

    def __post_init__(self) -> None:
        self.deadline = self.deadline and _with_zone(self.deadline)

    @property
    def place(self) -> int:
        return int(self.key.rpartition("-")[2])

    @property
    def called(self) -> tuple[int, ...]:
        """The ids of the two entrants, or nothing if they are not called."""
        if self.first_called is None or self.second_called is None:
            return ()
        return self.first_called, self.second_called

    @property
    def wins(self) -> tuple[int, int]:
        winners = [match.winner for match in self.played]
        return winners.count(0), winners.count(1)

    @property
    def scores(self) -> tuple[int, int]:
        """Each side's total score. A match that its leader forfeited is not counted."""
        counted = [
            match.scores
            for match in self.played
            if match.winner is not None
            if not match.is_forfeit or match.scores[match.winner] == max(match.scores)
        ]
        return sum(scores[0] for scores in counted), sum(scores[1] for scores in counted)

    @property
    def leavers(self) -> tuple[int, ...]:
        """The sides that have forfeited one of its matches."""
        winners = {match.winner for match in self.played if match.is_forfeit}
        return tuple(side for side in (0, 1) if 1 - side in winners)

    @property
    def has_begun(self) -> bool:
        return bool(self.match_id or self.first_turn or any(self.wins))

    def add_turn(self, turn: SeriesMatch, seed: int) -> None:
        """Keep the first of two turns at one keyboard, or make a match of it and the second."""
        if self.first_turn is None:
            self.first_turn = FirstTurn(seed, turn)
            return
        first, self.first_turn = self.first_turn.match, None
        both = SeriesMatch(
            match_ids=first.match_ids + turn.match_ids,
            winner=side_with_most([*first.scores, *turn.scores]),
            scores=first.scores + turn.scores,
            figures=first.figures + turn.figures,
            duration_ms=first.duration_ms + turn.duration_ms,
            finished_at=turn.finished_at,
        )
        self.played += (both,)


class CodeRow(Struct, frozen=True, array_like=True):
    code: str


class FollowerRow(Struct, frozen=True, array_like=True):
    player_id: UUID


class LogRow(Struct, frozen=True, array_like=True):
    id: int
    at: datetime
    act: LogAction
    actor_id: UUID | None
    key: str
    entrant_id: int | None
    note: str

    def info(self) -> LogEntryInfo:
        at = _with_zone(self.at)
        return LogEntryInfo(at, self.act, self.actor_id, self.key, self.entrant_id, self.note)


def side_with_most(values: list[int]) -> int | None:
    return None if len(set(values)) == 1 else values.index(max(values))


def arenas_to_pair(now: datetime) -> list[str]:
    return [row.code for row in select(CodeRow, Tournament, "pairs_at <= %s", now)]


def entrants(tournament: Tournament) -> list[EntrantRow]:
    """Return the entrants of every status, in the seeding order."""
    found = select(EntrantRow, Entrant, "tournament_id = %s", tournament.code)
    return sorted(found, key=attrgetter("order", "id"))


def placed(tournament: Tournament) -> list[EntrantRow]:
    """Return the entrants who have a place in the bracket, best seed first."""
    return [who for who in entrants(tournament) if who.status in PLACED]


def entry_of(tournament: Tournament, player_id: UUID) -> EntrantRow | None:
    condition = "tournament_id = %s AND player_id = %s"
    return next(iter(select(EntrantRow, Entrant, condition, tournament.code, player_id)), None)


def entrant_warming_up_in(match_id: UUID) -> Entrant | None:
    return select_one(Entrant, "warm_up_id = %s", match_id)


def called_to(row: SeriesRow) -> list[EntrantRow]:
    """Return the two entrants of a series that is called, by side."""
    pair = select(EntrantRow, Entrant, "id IN (%s, %s)", *row.called)
    return sorted(pair, key=lambda who: row.called.index(who.id))


def follower_ids(tournament: Tournament) -> tuple[UUID, ...]:
    found = select(FollowerRow, Follower, "tournament_id = %s", tournament.code)
    return tuple(row.player_id for row in found)


def latest_log(tournament: Tournament, limit: int, last_id: int = MAX_ID) -> list[LogRow]:
    """Return the latest entries up to the one with `last_id`, newest first."""
    condition = """id IN (
        SELECT id FROM tournaments_logentry
        WHERE tournament_id = %s AND id <= %s ORDER BY id DESC LIMIT %s
    )"""
    found = select(LogRow, LogEntry, condition, tournament.code, last_id, limit)
    return sorted(found, key=attrgetter("id"), reverse=True)


def series_changed_since(tournament: Tournament, revision: int) -> list[SeriesRow]:
    condition = "tournament_id = %s AND revision > %s"
    return select(SeriesRow, Series, condition, tournament.code, revision)


def series_with_id(series_id: int) -> SeriesRow | None:
    return _one_series("id = %s", series_id)


def series_of_match(match_id: UUID) -> SeriesRow | None:
    return _one_series("match_id = %s", match_id)


def series_calling(entrant: EntrantRow) -> SeriesRow | None:
    return _one_series("first_called = %s OR second_called = %s", entrant.id, entrant.id)


def series_at_keyboard(tournament: Tournament) -> SeriesRow | None:
    """Return the one series of a party that is called and has a person in it."""
    condition = """id IN (
        SELECT series.id FROM tournaments_entrant entrant JOIN tournaments_series series
        ON series.first_called = entrant.id OR series.second_called = entrant.id
        WHERE entrant.tournament_id = %s AND entrant.nickname <> ''
    )"""
    return _one_series(condition, tournament.code)


def save_series(changed: Collection[SeriesRow], revision: int) -> None:
    """Insert or update the rows, marked with the tournament's revision that changes them."""
    columns = [_columns(row) | {"revision": revision} for row in changed]
    insert(Series, columns, update_on=("tournament_id", "key"))


def _columns(row: SeriesRow) -> dict[str, object]:
    nested = {"result": row.result, "played": row.played, "first_turn": row.first_turn}
    return {**msgspec.structs.asdict(row), **msgspec.to_builtins(nested)}


def _with_zone(moment: datetime) -> datetime:
    """SQLite stores UTC without saying so."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _one_series(condition: str, *values: object) -> SeriesRow | None:
    return next(iter(select(SeriesRow, Series, condition, *values)), None)
