"""The small live parts of a tournament's page that depend on who looks at it."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama.contracts.accounts import Actor, NameRule, Role
from fliperama.contracts.tournaments.settings import EntryMode
from fliperama.contracts.tournaments.state import (
    EntrantStatus,
    SeriesInfo,
    SeriesStatus,
    TournamentPhase,
)
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Code, Part, Snapshot, Source
from fliperama.web.tournaments import board, labels
from fliperama.web.tournaments.sources import BoardDisplay, CurrentBoard

MAX_DIALOG_NAMES = 30
"""Browsers cut off a long confirmation dialog. The page itself names everybody."""
ENTERED = (EntrantStatus.JOINED, EntrantStatus.CHECKED_IN)


class CallState(NamedTuple):
    title: str
    names: tuple[str, ...]
    best_of: int
    wins: tuple[int, ...]
    is_party: bool
    is_ready: bool
    is_starting: bool
    match_id: UUID | None
    turn: str
    score_to_beat: int | None
    follows_a_draw: bool
    deadline: datetime | None


class OwnCall(Part, frozen=True):
    """The viewer's call to play. It leads them into the match."""

    code: Code
    template = "tournaments/_call.html"
    priority = Priority.MATCH

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentBoard(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[BoardDisplay]) -> CallState | None:
        display = snapshot.value
        if (series := _call_of(display, viewer)) is None:
            return None
        own, is_live = display.entry_of(viewer), series.progress is SeriesStatus.LIVE
        names = tuple(display.name(side.entrant_id) for side in series.sides)
        return CallState(
            title=display.title(series),
            names=names,
            best_of=display.settings.best_of,
            wins=tuple(side.wins for side in series.sides),
            is_party=display.settings.is_party,
            is_ready=any(own and s.entrant_id == own.id and s.is_ready for s in series.sides),
            is_starting=is_live or all(side.is_ready for side in series.sides),
            match_id=series.match_id if is_live else None,
            turn="" if series.turn is None else names[series.turn],
            score_to_beat=series.score_to_beat,
            follows_a_draw=any(last.scores and last.winner is None for last in series.matches[-1:]),
            deadline=series.deadline,
        )

    def context(self, state: CallState | None) -> dict[str, Any]:
        return {"call": state, "best_of": labels.best_of(state.best_of) if state else ""}


class EntryState(NamedTuple):
    """It does not name the viewer, so that all who stand alike share one render."""

    phase: TournamentPhase
    status: EntrantStatus | None
    is_invitational: bool
    needs_check_in: bool
    is_checking_in: bool
    is_full: bool
    is_removed: bool
    is_locked_out: bool
    approves_names: bool
    is_followed: bool
    is_called: bool
    is_out: bool
    is_busy_elsewhere: bool
    may_join: bool
    may_manage: bool
    not_checked_in: tuple[str, ...]
    """For the GM: those whom starting now would leave out."""


class OwnEntry(Part, frozen=True):
    """How the viewer stands, and their buttons, which for the GM include the controls."""

    code: Code
    template = "tournaments/_own_entry.html"
    priority = Priority.WRITE
    gather_s = 0.4
    busy_gather_s = 1

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentBoard(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[BoardDisplay]) -> EntryState:
        display, me = snapshot.value, viewer.player_id if viewer else None
        info, settings, own = display.info, display.settings, display.entry_of(viewer)
        status, standing = (own.status, display.standings.get(own.id)) if own else (None, None)
        is_open, is_removed = display.phase is TournamentPhase.OPEN, me in display.removed_ids
        takes_anyone = settings.entry is EntryMode.OPEN and not info.controls.is_locked
        is_admitted = takes_anyone or status is EntrantStatus.INVITED
        may_play = (viewer is None or viewer.role >= Role.PLAYER) and not is_removed
        may_manage = info.summary.is_managed_by(viewer)
        lists_missing = may_manage and is_open and settings.needs_check_in
        return EntryState(
            phase=display.phase,
            status=status,
            is_invitational=settings.entry is EntryMode.INVITATION,
            needs_check_in=settings.needs_check_in,
            is_checking_in=info.is_checking_in,
            is_full=info.summary.entrant_count >= settings.size,
            is_removed=is_removed,
            is_locked_out=info.controls.is_locked and not (own or may_manage),
            approves_names=info.controls.names is NameRule.APPROVED,
            is_followed=me in display.follower_ids,
            is_called=_call_of(display, viewer) is not None,
            is_out=standing is not None and standing.is_out,
            is_busy_elsewhere=own is not None and own.is_busy_elsewhere,
            may_join=is_open and may_play and is_admitted and status not in ENTERED,
            may_manage=may_manage,
            not_checked_in=tuple(display.names_with(EntrantStatus.JOINED)) if lists_missing else (),
        )

    def context(self, state: EntryState) -> dict[str, Any]:
        is_entered, is_over = state.status in ENTERED, state.phase in board.OVER
        is_let_in = state.is_followed or not state.is_locked_out
        return {
            **state._asdict(),
            "url": f"/t/{self.code}/",
            "is_entered": is_entered,
            "is_over": is_over,
            "offers_following": is_let_in and not (is_entered or is_over),
            "start_question": _start_question(state.not_checked_in),
        }


class PlaceState(NamedTuple):
    entrant_id: int
    name: str
    """As the tournament shows it, which may be with a number, or a made-up one."""
    has_started: bool
    place: int | None
    """None while it would mean little: in an elimination, for someone who is still in."""
    is_final: bool = False


class OwnPlace(Part, frozen=True):
    """The viewer's place, which a summary's few standings may leave out, and their report."""

    code: Code
    template = "tournaments/_own_place.html"
    gather_s = 0.5
    busy_gather_s = 2

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentBoard(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[BoardDisplay]) -> PlaceState | None:
        display = snapshot.value
        if (own := display.entry_of(viewer)) is None:
            return None
        if (standing := display.standings.get(own.id)) is None:
            return PlaceState(own.id, display.name(own.id), False, None)
        is_in_table = display.paired_rounds and standing.won + standing.lost
        is_final = display.phase is TournamentPhase.FINISHED
        has_place = (is_final or standing.is_out or is_in_table) and own.status in ENTERED
        place = standing.place if has_place else None
        return PlaceState(own.id, display.name(own.id), True, place, is_final)


def _call_of(display: BoardDisplay, viewer: Actor | None) -> SeriesInfo | None:
    if display.phase is TournamentPhase.CANCELLED:
        return None
    if not display.settings.is_party:
        own = display.entry_of(viewer)
        return display.calls.get(own.id) if own else None
    if not display.info.summary.is_managed_by(viewer):
        return None
    return next((s for who, s in display.calls.items() if display.entrant(who).nickname), None)


def _start_question(missing: tuple[str, ...]) -> str:
    question = _("Start now? After this nobody can enter, and the settings are fixed.")
    if not missing:
        return question
    warning = _("Not checked in, and so left out as absent (%(count)d): %(names)s.")
    names = ", ".join(missing[:MAX_DIALOG_NAMES] + ("…",) * (len(missing) > MAX_DIALOG_NAMES))
    return warning % {"count": len(missing), "names": names} + f"\n\n{question}"
