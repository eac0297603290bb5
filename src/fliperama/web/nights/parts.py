"""The live parts of a night's page."""

from collections.abc import Hashable
from enum import StrEnum
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama.contracts.accounts import Actor, NameRule, Role
from fliperama.contracts.tournaments.nights import Award, NightStanding
from fliperama.contracts.tournaments.state import OVER, TournamentPhase
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Code, Part, Snapshot, Source
from fliperama.web.nights import labels, tables
from fliperama.web.nights.sources import CurrentNight, NightDisplay
from fliperama.web.tournaments import board

SUMMARY_ROWS = 10


class NightHeading(Part, frozen=True):
    code: Code
    template = "nights/_heading.html"
    is_public = True
    priority = Priority.WRITE
    gather_s = 0.5
    busy_gather_s = 2

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentNight(self.code)]

    def context(self, state: Snapshot[NightDisplay]) -> dict[str, Any]:
        return heading_context(state.value)


class NightAnnouncement(Part, frozen=True):
    code: Code
    template = "nights/_announcement.html"
    priority = Priority.WRITE

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentNight(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[NightDisplay]) -> Hashable:
        return snapshot.value.board.announcement, snapshot.value.board.announced_at


class NightResults(Part, frozen=True):
    """The podium and the awards, the current item's table, the night's, and the programme."""

    code: Code
    shows_all: bool = False
    template = "nights/_results.html"
    is_public = True
    gather_s = 1
    busy_gather_s = 3

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentNight(self.code)]

    def context(self, state: Snapshot[NightDisplay]) -> dict[str, Any]:
        night, limit = state.value, None if self.shows_all else SUMMARY_ROWS
        item_size = len(night.item.standings) if night.item else 0
        return {
            **tables.results_context(night, limit),
            "item": board.results(night.item, limit) if night.item else None,
            "has_more": limit is not None and max(len(night.board.table), item_size) > limit,
        }


class Attendance(StrEnum):
    """How the viewer stands in a night."""

    MAY_JOIN = "may_join"
    FULL = "full"
    LOCKED_OUT = "locked_out"
    REMOVED = "removed"
    WATCHES = "watches"
    WAITS_FOR_START = "waits_for_start"
    WAITS_FOR_NEXT = "waits_for_next"
    IN_ARENA = "in_arena"
    IN_BRACKET = "in_bracket"
    IN_RAID = "in_raid"
    RESTING = "resting"
    OVER = "over"


class OwnState(NamedTuple):
    attendance: Attendance
    may_manage: bool
    awaits_approval: bool


class OwnAttendance(Part, frozen=True):
    """It does not name the viewer, so that all who stand alike share one render."""

    code: Code
    template = "nights/_own_attendance.html"
    priority = Priority.WRITE
    gather_s = 0.3

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentNight(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[NightDisplay]) -> OwnState:
        night = snapshot.value
        is_in = viewer is not None and viewer.player_id in night.people
        needs_approval = is_in and night.board.controls.names is NameRule.APPROVED
        return OwnState(
            attendance_of(night, viewer), night.summary.is_managed_by(viewer), needs_approval
        )


class RecapState(NamedTuple):
    name: str
    entrant_id: int | None
    standing: NightStanding | None
    field_size: int
    item_names: tuple[str, ...]
    awards: tuple[Award, ...]
    is_final: bool


class OwnRecap(Part, frozen=True):
    """The viewer's night so far and, at its end, their recap."""

    code: Code
    template = "nights/_recap.html"
    gather_s = 0.5
    busy_gather_s = 2

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentNight(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[NightDisplay]) -> RecapState | None:
        night = snapshot.value
        return recap_of(night, viewer.player_id) if viewer else None

    def context(self, state: RecapState | None) -> dict[str, Any]:
        if not (state and state.standing):
            return {"state": state}
        honours = [labels.of_record(record) for record in state.standing.records if record.value]
        return {
            "state": state,
            "scores": list(zip(state.item_names, state.standing.scores, strict=True)),
            "awards": [labels.of_award(award) for award in state.awards],
            "records": honours,
        }


def heading_context(night: NightDisplay) -> dict[str, Any]:
    item = night.board.current or night.board.upcoming
    phase = TournamentPhase.PAUSED if night.is_paused else night.phase
    return {
        "night": night,
        "phase": phase,
        "phase_label": _(labels.PHASES[phase]),
        "item": item if night.phase not in OVER else None,
        "outline": labels.outline(item.plan) if item else "",
    }


def attendance_of(night: NightDisplay, viewer: Actor | None) -> Attendance:
    if night.phase in OVER:
        return Attendance.OVER
    if viewer and viewer.player_id in night.people:
        return _attendance_inside(night, viewer.player_id)
    if viewer and viewer.player_id in night.board.removed_ids:
        return Attendance.REMOVED
    if viewer and viewer.role < Role.PLAYER:
        return Attendance.WATCHES
    if night.board.controls.is_locked:
        return Attendance.LOCKED_OUT
    return Attendance.FULL if night.is_full else Attendance.MAY_JOIN


def recap_of(night: NightDisplay, player_id: UUID) -> RecapState | None:
    if not ((standing := night.standings.get(player_id)) or player_id in night.people):
        return None
    entrant = night.item.by_player.get(player_id) if night.item else None
    return RecapState(
        name=night.player(player_id),
        entrant_id=entrant.id if entrant else None,
        standing=standing,
        field_size=len(night.standings),
        item_names=tuple(night.item_names[s.item_id] for s in standing.scores) if standing else (),
        awards=tuple(award for award in night.board.awards if award.player_id == player_id),
        is_final=night.phase is TournamentPhase.FINISHED,
    )


def _attendance_inside(night: NightDisplay, player_id: UUID) -> Attendance:
    item = night.item
    own = item.by_player.get(player_id) if item and item.phase not in OVER else None
    if item and own and own.seed and not item.standings[own.id].is_out:
        return Attendance.IN_ARENA if item.settings.is_arena else Attendance.IN_BRACKET
    if night.is_resting(player_id):
        return Attendance.RESTING
    if night.raid:
        return Attendance.IN_RAID
    is_open = night.phase is TournamentPhase.OPEN
    return Attendance.WAITS_FOR_START if is_open else Attendance.WAITS_FOR_NEXT
