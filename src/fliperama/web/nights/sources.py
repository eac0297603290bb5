"""The data behind a night's pages: the night, its current item, and everyone's names."""

from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Actor, LookUpNames
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import (
    MAX_PEOPLE,
    NIGHTS_TOPIC,
    GetNight,
    ListNightsOn,
    NightBoard,
    NightChanged,
    NightsChanged,
    night_topic,
)
from fliperama.contracts.tournaments.queries import GetTournamentBoard
from fliperama.contracts.tournaments.state import TournamentBoard, TournamentPhase
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Snapshot, Source, Watch
from fliperama.web.names import NAME_CHANGES
from fliperama.web.tournaments.sources import BoardDisplay


class NightLink(NamedTuple):
    code: str
    name: str


class NightDisplay:
    """A night's board, indexed. Templates call it `night`."""

    def __init__(
        self, board: NightBoard, item: TournamentBoard | None, players: dict[UUID, str]
    ) -> None:
        self.board, self.summary, self.players = board, board.summary, players
        self.code, self.name, self.phase = self.summary.code, self.summary.name, self.summary.phase
        self.url = f"/n/{self.code}/"
        self.item = BoardDisplay(item, players) if item else None
        """The tournament of the current item. There is none in a break, or in a raid."""
        self.raid = board.current if board.current and item is None else None
        """The current item, if it is a raid."""
        self.people = {who.player_id: who for who in board.people}
        self.standings = {standing.player_id: standing for standing in board.table}
        self.item_names = {item.id: item.plan.name for item in board.items}
        self.is_full = len(board.people) >= MAX_PEOPLE

    @property
    def is_paused(self) -> bool:
        """An item can pause by itself, as when its match is refused."""
        return TournamentPhase.PAUSED in (self.phase, self.item and self.item.phase)

    def player(self, player_id: UUID) -> str:
        return self.players.get(player_id) or _("Deleted player")

    def is_resting(self, player_id: UUID) -> bool:
        is_arena = self.item and self.item.settings.is_arena
        entrant = self.item.by_player.get(player_id) if self.item and is_arena else None
        return (entrant or self.people[player_id]).is_resting

    def require_gm(self, viewer: Actor | None) -> None:
        if not self.summary.is_managed_by(viewer):
            raise Refusal(Reason.NOT_GM)


class PeopleOfNights(Source[list[tuple[NightLink, frozenset[UUID]]]], frozen=True):
    """Who is in each night that is on. One load serves the way back on everyone's pages."""

    def watches(self) -> list[Watch]:
        return [(NIGHTS_TOPIC, NightsChanged)]

    def load(self) -> Snapshot[list[tuple[NightLink, frozenset[UUID]]]]:
        nights = [
            (NightLink(night.code, night.name), bus.ask(GetNight(night.code)).people)
            for night in bus.ask(ListNightsOn())
        ]
        indexed = [(link, frozenset(who.player_id for who in people)) for link, people in nights]
        return Snapshot(indexed, content=nights)

    def stand_in(self) -> Snapshot[list[tuple[NightLink, frozenset[UUID]]]]:
        return Snapshot([])


class CurrentNight(Source[NightDisplay], frozen=True):
    """It has the players' calls, so it is loaded before most other work."""

    code: str
    priority = Priority.MATCH
    is_urgent = True

    def watches(self) -> list[Watch]:
        return [(night_topic(self.code), NightChanged), NAME_CHANGES]

    def load(self) -> Snapshot[NightDisplay]:
        board = bus.ask(GetNight(self.code))
        code = board.current.tournament if board.current else ""
        item = bus.ask(GetTournamentBoard(code)) if code else None
        ids: list[UUID | None] = [board.summary.gm_id, *board.removed_ids]
        for group in (board.people, board.table, item.info.entrants if item else ()):
            ids += (who.player_id for who in group)
        players = bus.ask(LookUpNames(frozenset(filter(None, ids)), board.controls.names))
        return Snapshot(NightDisplay(board, item, players), content=(board, item, players))
