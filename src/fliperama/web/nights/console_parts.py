"""The live parts of the GM's console."""

import itertools
from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.game import translatable
from fliperama.contracts.social import PRESENCE_TOPIC, ListOnline, PresenceChanged
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import OVER, SeriesStatus
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Code, Part, Snapshot, Source, Watch
from fliperama.web.nights import tables
from fliperama.web.nights.parts import heading_context
from fliperama.web.nights.raid_planning import default_raid
from fliperama.web.nights.sources import CurrentNight, NightDisplay
from fliperama.web.tournaments.own_parts import other_lengths
from fliperama.web.tournaments.sources import BoardDisplay

MAX_LAST_MATCHES = 5
"""Matches count as holding the others up once only so many are left."""
ACTIVITIES = {
    "playing": translatable("playing"),
    "waiting": translatable("waiting"),
    "resting": translatable("resting"),
    "offline": translatable("offline"),
    "came": translatable("came"),
    "removed": translatable("removed"),
}


class Online(Source[frozenset[UUID] | None], frozen=True):
    """None while `lobby` is down."""

    def watches(self) -> list[Watch]:
        return [(PRESENCE_TOPIC, PresenceChanged)]

    def load(self) -> Snapshot[frozenset[UUID] | None]:
        online = bus.ask(ListOnline())
        return Snapshot(frozenset(online), content=sorted(online))

    def stand_in(self) -> Snapshot[frozenset[UUID] | None]:
        return Snapshot(None)


class ConsoleControls(Part, frozen=True):
    """How the night stands, the GM's buttons, and who is holding things up."""

    code: Code
    template = "nights/_controls.html"
    priority = Priority.WRITE
    gather_s = 0.3

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentNight(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[NightDisplay]) -> Hashable:
        snapshot.value.require_gm(viewer)
        return snapshot

    def context(self, state: Snapshot[NightDisplay]) -> dict[str, Any]:
        night, item = state.value, state.value.item
        context = heading_context(night) | {"is_over": night.phase in OVER}
        if item:
            context |= {"unready": _unready(item), "last_matches": _last_matches(item)}
            context |= {"ending": _how_next_ends(item), "more_rounds": other_lengths(item)[1]}
        return context


class ConsoleProgramme(Part, frozen=True):
    code: Code
    template = "nights/_managed_programme.html"
    gather_s = 0.3

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentNight(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[NightDisplay]) -> Hashable:
        snapshot.value.require_gm(viewer)
        return snapshot

    def context(self, state: Snapshot[NightDisplay]) -> dict[str, Any]:
        night, rows = state.value, tables.programme(state.value)
        movable = [row.item.id for row in rows if row.item.is_unstarted]
        above = dict(zip(movable[1:], movable, strict=False))
        below = dict(itertools.pairwise(movable))
        neighbours = [(row, above.get(row.item.id), below.get(row.item.id)) for row in rows]
        context = {"night": night, "rows": neighbours, "is_over": night.phase in OVER}
        return context | {"has_raids": default_raid() is not None}


class PersonRow(NamedTuple):
    player_id: UUID
    name: str
    activity: str
    label: str
    url: str
    """The night's."""


class ConsolePeople(Part, frozen=True):
    code: Code
    template = "nights/_people.html"
    gather_s = 1
    busy_gather_s = 3

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [CurrentNight(self.code), Online()]

    def state(self, viewer: Actor | None, night: Snapshot[NightDisplay], online: Any) -> Hashable:
        night.value.require_gm(viewer)
        return night, online

    def context(
        self, state: tuple[Snapshot[NightDisplay], Snapshot[frozenset[UUID] | None]]
    ) -> dict[str, Any]:
        night, online = state[0].value, state[1].value
        activities = {who: _activity(night, who, online) for who in night.people}
        activities |= dict.fromkeys(night.board.removed_ids, "removed")
        rows = [
            PersonRow(who, night.player(who), activity, _(ACTIVITIES[activity]), night.url)
            for who, activity in activities.items()
        ]
        counts = Counter(activities.values())
        return {
            "night": night,
            "people": sorted(rows, key=lambda row: row.name.casefold()),
            "counts": [(_(label), counts[key]) for key, label in ACTIVITIES.items() if counts[key]],
        }


def _activity(night: NightDisplay, player_id: UUID, online: frozenset[UUID] | None) -> str:
    if night.phase in OVER:  # Whether they are online is no longer the GM's to see.
        return "came"
    entrant = night.item.by_player.get(player_id) if night.item else None
    series = night.item.calls.get(entrant.id) if night.item and entrant else None
    if series and series.progress is SeriesStatus.LIVE:
        return "playing"
    if night.is_resting(player_id):
        return "resting"
    is_here = online is None or player_id in online
    return "offline" if not is_here else "playing" if night.raid else "waiting"


def _unready(item: BoardDisplay) -> list[dict[str, object]]:
    return [
        {"id": side.entrant_id, "name": item.name(side.entrant_id), "series": series}
        for series in item.under_way
        for side in series.sides
        if series.progress is SeriesStatus.CALLED and not side.is_ready
    ]


def _last_matches(item: BoardDisplay) -> list[tuple[str, str]]:
    """Each one's key and title. Until its bell, nobody waits for a match in an arena."""
    live = [series.key for series in item.under_way if series.progress is SeriesStatus.LIVE]
    is_open_arena = item.info.clock and not item.info.clock.closes_at
    if is_open_arena or len(live) > MAX_LAST_MATCHES:
        return []
    return [(key, item.title_with_names(key)) for key in live]


def _how_next_ends(item: BoardDisplay) -> str:
    """What `MoveOn` would do to the current item."""
    if item.info.clock and not item.info.clock.closes_at:
        return "bell"
    is_swiss = item.settings.format is TournamentFormat.SWISS
    return "round" if is_swiss and item.paired_rounds < item.info.rounds else "now"
