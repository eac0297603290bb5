"""The live parts of the tournament pages that are the same for everyone who sees them."""

from collections.abc import Hashable
from datetime import datetime
from typing import Any, Literal

from django.http import QueryDict
from django.utils.translation import gettext as _

from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.queries import ListTournaments
from fliperama.contracts.tournaments.state import (
    BOARD_LOG_LINES,
    OVER,
    SeriesInfo,
    SeriesStatus,
    TournamentPage,
    TournamentPhase,
)
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Code, Number, Part, Snapshot, Source
from fliperama.web.names import PlayerNames
from fliperama.web.tournaments import board, bracket, labels
from fliperama.web.tournaments.sources import BoardDisplay, BoardOfRound, CurrentBoard, Tournaments

GATHER_S = 0.4
MAX_ENTRANTS_SHOWN = 32
"""A page shows all of a tournament up to this size. A larger one starts as a summary."""
SUMMARY_CARDS = 6
SUMMARY_STANDINGS = 10
SUMMARY_LOG_LINES = 5
PHASES_BY_TAB = {
    "": frozenset(TournamentPhase),
    "current": frozenset(TournamentPhase) - OVER,
    "past": OVER,
    "mine": frozenset(TournamentPhase),
}


class TournamentHeading(Part, frozen=True):
    code: Code
    template = "tournaments/_about.html"
    is_public = True
    priority = Priority.WRITE
    gather_s = GATHER_S
    busy_gather_s = 2

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentBoard(self.code)]

    def context(self, state: Snapshot[BoardDisplay]) -> dict[str, Any]:
        return board.page_context(state.value)


class TournamentResults(Part, frozen=True):
    """The entrants, or the bracket and the standings, and the log."""

    code: Code
    shows_all: bool = False
    round: Number = 0
    template = "tournaments/_board.html"
    is_public = True
    gather_s = GATHER_S

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [BoardOfRound(self.code, self.round) if self.round else CurrentBoard(self.code)]

    def context(self, state: Snapshot[BoardDisplay]) -> dict[str, Any]:
        display = state.value
        is_large = len(display.entrants) > MAX_ENTRANTS_SHOWN
        is_summary = is_large and not (self.shows_all or self.round)
        log_lines = SUMMARY_LOG_LINES if is_summary else BOARD_LOG_LINES - 1
        return (_summary(display) if is_summary else _everything(display)) | {
            "is_large": is_large,
            "is_summary": is_summary,
            "log": board.log_rows(display, log_lines),
            "has_older_log": len(display.info.log) > log_lines,
        }


class ManagedEntrants(Part, frozen=True):
    """The GM's list of entrants, with its buttons."""

    code: Code
    template = "tournaments/_entrants.html"
    gather_s = GATHER_S

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentBoard(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[BoardDisplay]) -> Hashable:
        if not snapshot.value.info.summary.is_managed_by(viewer):
            raise Refusal(Reason.NOT_GM)
        return snapshot

    def context(self, state: Snapshot[BoardDisplay]) -> dict[str, Any]:
        display = state.value
        seeding = _(labels.SEEDINGS[display.settings.seeding])
        return {"t": display, "entrants": board.entrant_rows(display), "seeding": seeding}


class TournamentList(Part, frozen=True):
    tab: Literal["", "current", "past", "mine"] = ""
    page: Number = 1
    template = "tournaments/_list.html"
    gather_s = GATHER_S

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        mine = viewer.player_id if viewer and self.tab == "mine" else None
        return [Tournaments(ListTournaments(PHASES_BY_TAB[self.tab], self.page, mine))]

    def state(self, viewer: Actor | None, listed: Any) -> Hashable:
        return listed, viewer is not None and viewer.role >= Role.GM

    def context(
        self, state: tuple[Snapshot[tuple[TournamentPage, PlayerNames]], bool]
    ) -> dict[str, Any]:
        page, names = state[0].value
        rows = [
            (row, labels.outline(row.settings), _(labels.PHASES[row.phase]), names.of(row.gm_id))
            for row in page.summaries
        ]
        return {
            "page": page,
            "rows": rows,
            "is_gm": state[1],
            "query": QueryDict(f"show={self.tab}"),
        }


def _everything(display: BoardDisplay) -> dict[str, Any]:
    cards = bracket.Cards(display)
    one_round = [s for s in display.info.series if s.round == display.round]
    return {
        **board.results(display),
        "under_way": [cards.of(series, "now-") for series in display.under_way],
        "latest": _latest(cards) if display.settings.is_arena else [],
        "trees": [] if display.settings.is_arena else bracket.trees(cards),
        "round_cards": [cards.of(series) for series in one_round],
        "round_numbers": range(1, display.paired_rounds + 1),
        "entrants": [] if display.standings else board.entrant_rows(display),
    }


def _summary(display: BoardDisplay) -> dict[str, Any]:
    """What fits a phone: a few of the series under way, the latest results, and the leaders."""
    cards = bracket.Cards(display)
    playing = sorted(
        display.under_way, key=lambda s: (s.progress is not SeriesStatus.LIVE, -s.round)
    )
    return {
        **board.results(display, SUMMARY_STANDINGS),
        "under_way": [cards.of(series, "now-") for series in playing[:SUMMARY_CARDS]],
        "under_way_count": len(playing),
        "latest": _latest(cards),
        "entrants": [] if display.standings else board.entrant_rows(display, -MAX_ENTRANTS_SHOWN),
    }


def _latest(cards: bracket.Cards) -> list[bracket.SeriesCard]:
    series = cards.display.info.series
    played = [s for s in series if s.progress is SeriesStatus.DECIDED and s.matches]
    latest = sorted(played, key=_finished_at, reverse=True)[:SUMMARY_CARDS]
    return [cards.of(each, "latest-") for each in latest]


def _finished_at(series: SeriesInfo) -> datetime:
    return series.matches[-1].finished_at
