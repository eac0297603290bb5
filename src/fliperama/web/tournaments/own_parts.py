"""The small live parts of a tournament's page that depend on who looks at it."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from fliperama.contracts.accounts import Actor, NameRule, Role
from fliperama.contracts.tournaments.settings import MAX_SWISS_ROUNDS, EntryMode, TournamentFormat
from fliperama.contracts.tournaments.state import (
    OVER,
    EntrantStatus,
    TournamentPhase,
)
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Code, Part, Snapshot, Source
from fliperama.web.tournaments.play_parts import ENTERED, call_of
from fliperama.web.tournaments.sources import BoardDisplay, CurrentBoard

MAX_DIALOG_NAMES = 30
"""Browsers cut off a long confirmation dialog. The page itself names everybody."""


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
    format: TournamentFormat
    night: str
    teams: tuple[str, ...]
    """Those that the viewer may choose from."""
    team: int | None
    swiss_rounds: tuple[int, int]
    """For the GM: see `other_lengths`."""
    has_rung: bool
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
        is_admitted = takes_anyone or (own is not None and not own.seed)
        may_play = (viewer is None or viewer.role >= Role.PLAYER) and not is_removed
        may_manage = info.summary.is_managed_by(viewer)
        has_door = is_open or info.takes_latecomers
        may_choose_team = is_open and status in ENTERED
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
            is_called=call_of(display, viewer) is not None,
            is_out=standing is not None and standing.is_out,
            is_busy_elsewhere=own is not None and own.is_busy_elsewhere,
            may_join=has_door and may_play and is_admitted and not (own and own.seed),
            may_manage=may_manage,
            format=settings.format,
            night=info.summary.night,
            teams=settings.teams if may_choose_team else (),
            team=own.team if own and may_choose_team else None,
            swiss_rounds=other_lengths(display) if may_manage else (0, 0),
            has_rung=bool(info.clock and info.clock.closes_at),
            not_checked_in=tuple(display.names_with(EntrantStatus.JOINED)) if lists_missing else (),
        )

    def context(self, state: EntryState) -> dict[str, Any]:
        is_entered, is_over = state.status in ENTERED, state.phase in OVER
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
        if display.settings.is_arena and not is_final:  # `ArenaScore` has the place.
            return PlaceState(own.id, display.name(own.id), True, None)
        has_place = (is_final or standing.is_out or is_in_table) and own.status in ENTERED
        place = standing.place if has_place else None
        return PlaceState(own.id, display.name(own.id), True, place, is_final)


def other_lengths(display: BoardDisplay) -> tuple[int, int]:
    """A Swiss's rounds with this one as the last, and with one more. 0 where that cannot be."""
    if display.settings.format is not TournamentFormat.SWISS or not display.paired_rounds:
        return 0, 0
    rounds, count = display.info.rounds, display.info.summary.entrant_count
    may_cut = display.paired_rounds < rounds and display.phase not in OVER
    is_closed = display.info.summary.night and display.phase in OVER
    may_add = not is_closed and rounds < min(MAX_SWISS_ROUNDS, count - 1 + count % 2)
    return display.paired_rounds if may_cut else 0, rounds + 1 if may_add else 0


def _start_question(missing: tuple[str, ...]) -> str:
    question = _("Start now? After this the settings are fixed.")
    if not missing:
        return question
    warning = _("Not checked in, and so left out as absent (%(count)d): %(names)s.")
    names = ", ".join(missing[:MAX_DIALOG_NAMES] + ("…",) * (len(missing) > MAX_DIALOG_NAMES))
    return warning % {"count": len(missing), "names": names} + f"\n\n{question}"
