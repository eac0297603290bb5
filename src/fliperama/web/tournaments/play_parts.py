"""The live parts that lead a player, on a tournament's page or a night's, by either's code."""

from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from fliperama.contracts.accounts import Actor
from fliperama.contracts.tournaments.nights import NIGHT_CODE_LENGTH
from fliperama.contracts.tournaments.state import (
    ArenaClock,
    EntrantInfo,
    EntrantStatus,
    SeriesInfo,
    SeriesStatus,
    TournamentPhase,
)
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.embedding import PageParts
from fliperama.web.live.parts import Code, Part, Snapshot, Source
from fliperama.web.nights.sources import CurrentNight, NightDisplay
from fliperama.web.tournaments import labels
from fliperama.web.tournaments.sources import BoardDisplay, CurrentBoard

ENTERED = (EntrantStatus.JOINED, EntrantStatus.CHECKED_IN)
EventSnapshot = Snapshot[BoardDisplay] | Snapshot[NightDisplay]


class CallState(NamedTuple):
    url: str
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


class RaidCall(NamedTuple):
    name: str
    match_id: UUID


AnyCall = CallState | RaidCall | UUID | None
"""An id is that of a warm-up."""


class OwnCall(Part, frozen=True):
    """The viewer's call to play, their warm-up or their night's raid."""

    code: Code
    template = "tournaments/_call.html"
    priority = Priority.MATCH

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [source_of(self.code)]

    def state(self, viewer: Actor | None, snapshot: EventSnapshot) -> AnyCall:
        if (display := _board_in(snapshot)) is None:
            return _raid_call(snapshot, viewer)
        own = display.entry_of(viewer)
        if (series := call_of(display, viewer)) is None:
            return own.warm_up_id if own else None
        is_live = series.progress is SeriesStatus.LIVE
        names = tuple(display.name(side.entrant_id) for side in series.sides)
        return CallState(
            url=display.url,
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

    def context(self, state: AnyCall) -> dict[str, Any]:
        if isinstance(state, RaidCall):
            return {"raid": state}
        if isinstance(state, CallState):
            return {"call": state, "best_of": labels.best_of(state.best_of)}
        return {"warm_up_id": state}


class ScoreState(NamedTuple):
    place: int
    points: int
    streak: int
    team: str
    clock: ArenaClock


class ArenaScore(Part, frozen=True):
    """The viewer's place and points in a running arena, and its clock."""

    code: Code
    template = "tournaments/_arena_score.html"
    gather_s = 1
    busy_gather_s = 3

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [source_of(self.code)]

    def state(self, viewer: Actor | None, snapshot: EventSnapshot) -> ScoreState | None:
        if not (found := _in_arena(snapshot, viewer)):
            return None
        display, own, clock = found
        standing = display.standings[own.id]
        return ScoreState(
            standing.place, standing.points, standing.streak, display.team_of(own.id), clock
        )


class Presence(StrEnum):
    PLAYING = "playing"
    WAITING = "waiting"
    RESTS_NEXT = "rests_next"
    RESTING = "resting"
    BUSY_ELSEWHERE = "busy_elsewhere"
    PAUSED = "paused"
    OVERTIME = "overtime"


class ArenaPresence(Part, frozen=True):
    """Whether the viewer is being paired, with the button that rests or comes back."""

    code: Code
    template = "tournaments/_arena_presence.html"
    priority = Priority.WRITE

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [source_of(self.code)]

    def state(self, viewer: Actor | None, snapshot: EventSnapshot) -> Presence | None:
        if not (found := _in_arena(snapshot, viewer)):
            return None
        display, own, clock = found
        if clock.closes_at:
            return Presence.OVERTIME
        if own.id in display.calls:
            return Presence.RESTS_NEXT if own.is_resting else Presence.PLAYING
        if own.is_resting:
            return Presence.RESTING
        if own.is_busy_elsewhere:
            return Presence.BUSY_ELSEWHERE
        return Presence.PAUSED if clock.paused_at else Presence.WAITING

    def context(self, state: Presence | None) -> dict[str, Any]:
        return {"state": state, "url": page_of(self.code)}


def lead_context(parts: PageParts, code: str, may_be_arena: bool) -> dict[str, object]:
    """The context for `_lead.html`."""
    context = {"now": timezone.now(), "call": parts.embed(OwnCall(code))}
    if may_be_arena:
        context["score"] = parts.embed(ArenaScore(code))
        context["presence"] = parts.embed(ArenaPresence(code))
    return context


def source_of(code: str) -> CurrentBoard | CurrentNight:
    return CurrentNight(code) if len(code) == NIGHT_CODE_LENGTH else CurrentBoard(code)


def page_of(code: str) -> str:
    return f"/n/{code}/" if len(code) == NIGHT_CODE_LENGTH else f"/t/{code}/"


def call_of(display: BoardDisplay, viewer: Actor | None) -> SeriesInfo | None:
    if display.phase is TournamentPhase.CANCELLED:
        return None
    if not display.settings.is_party:
        own = display.entry_of(viewer)
        return display.calls.get(own.id) if own else None
    if not display.info.summary.is_managed_by(viewer):
        return None
    return next((s for who, s in display.calls.items() if display.entrant(who).nickname), None)


def _board_in(snapshot: EventSnapshot) -> BoardDisplay | None:
    return snapshot.value.item if isinstance(snapshot.value, NightDisplay) else snapshot.value


def _raid_call(snapshot: EventSnapshot, viewer: Actor | None) -> RaidCall | None:
    night = snapshot.value
    if not (isinstance(night, NightDisplay) and night.raid and night.raid.match_id and viewer):
        return None
    is_in = viewer.player_id in night.people and not night.is_resting(viewer.player_id)
    return RaidCall(night.raid.plan.name, night.raid.match_id) if is_in else None


def _in_arena(
    snapshot: EventSnapshot, viewer: Actor | None
) -> tuple[BoardDisplay, EntrantInfo, ArenaClock] | None:
    display = _board_in(snapshot)
    if display and (clock := display.info.clock) and (own := display.entry_of(viewer)):
        return (display, own, clock) if own.status in ENTERED else None
    return None
