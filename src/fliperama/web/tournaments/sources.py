"""The data behind the live parts of the tournament pages."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.tournaments.notifications import (
    TOURNAMENTS_TOPIC,
    TournamentChanged,
    TournamentsChanged,
    tournament_topic,
)
from fliperama.contracts.tournaments.queries import GetTournamentBoard, ListTournaments
from fliperama.contracts.tournaments.state import (
    EntrantInfo,
    TournamentBoard,
    TournamentPage,
    TournamentPhase,
)
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Snapshot, Source, Watch
from fliperama.web.names import NAME_CHANGES, PlayerNames
from fliperama.web.tournaments.board import UNDER_WAY
from fliperama.web.tournaments.display import TournamentDisplay, names_in


class BoardDisplay(TournamentDisplay):
    """A board, indexed so that finding one viewer's place in it costs next to nothing."""

    def __init__(self, board: TournamentBoard, players: dict[UUID, str]) -> None:
        super().__init__(board.info, players)
        self.round, self.paired_rounds = board.round, board.paired_rounds
        self.follower_ids, self.removed_ids = set(board.follower_ids), set(board.removed_ids)
        self.under_way = [series for series in board.info.series if series.progress in UNDER_WAY]
        self.calls = {who: series for series in self.under_way for who in series.entrant_ids}
        """The series that each entrant is called to or playing."""
        self.by_player = {who.player_id: who for who in board.info.entrants}

    def entry_of(self, viewer: Actor | None) -> EntrantInfo | None:
        return self.by_player.get(viewer.player_id) if viewer else None


class CurrentBoard(Source[BoardDisplay], frozen=True):
    """It has the players' calls, so it is loaded before most other work."""

    code: str
    priority = Priority.MATCH
    is_urgent = True

    def watches(self) -> list[Watch]:
        return [(tournament_topic(self.code), TournamentChanged), NAME_CHANGES]

    def load(self) -> Snapshot[BoardDisplay]:
        return _load(GetTournamentBoard(self.code))

    def may_lag(self, snapshot: Snapshot[BoardDisplay]) -> bool:
        """Not before the start, when the page must show that its viewer has just joined."""
        return snapshot.value.phase is TournamentPhase.RUNNING


class BoardOfRound(Source[BoardDisplay], frozen=True):
    code: str
    round: int

    def watches(self) -> list[Watch]:
        return [(tournament_topic(self.code), TournamentChanged), NAME_CHANGES]

    def load(self) -> Snapshot[BoardDisplay]:
        return _load(GetTournamentBoard(self.code, self.round))


class Tournaments(Source[tuple[TournamentPage, PlayerNames]], frozen=True):
    request: ListTournaments

    def watches(self) -> list[Watch]:
        return [(TOURNAMENTS_TOPIC, TournamentsChanged)]

    def load(self) -> Snapshot[tuple[TournamentPage, PlayerNames]]:
        page = bus.ask(self.request)
        names = PlayerNames(row.gm_id for row in page.summaries)
        return Snapshot((page, names), content=(page, names.known))


def _load(request: GetTournamentBoard) -> Snapshot[BoardDisplay]:
    board = bus.ask(request)
    # An estimate dates from the last change, and may have passed.
    if (ends_at := board.info.ends_at) and not board.info.clock:
        soon = (timezone.now() + timedelta(minutes=2)).replace(second=0, microsecond=0)
        board = replace(board, info=replace(board.info, ends_at=max(ends_at, soon)))
    players = names_in(board.info)
    return Snapshot(BoardDisplay(board, players), content=(board, players))
