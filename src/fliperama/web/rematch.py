"""The live buttons of the end screen, which follow the room into its next match."""

from collections.abc import Hashable
from typing import Any, NamedTuple
from uuid import UUID

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import RoomInfo
from fliperama.contracts.matches import Fixture, GetMatch
from fliperama.contracts.messages import Refusal
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import OUTAGES, Code, Part, Snapshot, Source
from fliperama.web.material import is_unavailable
from fliperama.web.options import describe_options
from fliperama.web.room_parts import OneRoom, Place, RoomView


class RematchChanges(NamedTuple):
    """How the room's next match would differ from the one just played."""

    terms: tuple[str, ...]
    has_lost_material: bool


class PlayedFixture(Source[Fixture | None], frozen=True):
    """None if the viewer may not see the match."""

    actor: Actor | None
    match_id: UUID

    def load(self) -> Snapshot[Fixture | None]:
        try:
            return Snapshot(bus.ask(GetMatch(self.actor, self.match_id)).fixture)
        except Refusal as refusal:
            if refusal.reason in OUTAGES:
                raise
            return Snapshot(None)

    def stand_in(self) -> Snapshot[Fixture | None]:
        return Snapshot(None)


class Rematch(Part, frozen=True):
    code: Code
    after: UUID
    template = "web/_rematch.html"
    priority = Priority.MATCH

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OneRoom(self.code), PlayedFixture(viewer, self.after)]

    def state(
        self, viewer: Actor | None, view: Snapshot[RoomView], played: Snapshot[Fixture | None]
    ) -> Hashable:
        room = view.value.room
        return view.value.place_of(viewer), bool(room.queue), _changes(viewer, room, played.value)

    def context(self, state: tuple[Place, bool, RematchChanges | None]) -> dict[str, Any]:
        place, has_queue, changes = state
        return place.context(self.after) | {"has_queue": has_queue, "changes": changes}


def _changes(actor: Actor | None, room: RoomInfo, played: Fixture | None) -> RematchChanges | None:
    if played is None or played.room_code != room.code or played.options == room.options:
        return None
    mode = find_game(room.game).mode(room.mode)
    before = describe_options(mode, played.options, played.material)
    terms = describe_options(mode, room.options, room.material)
    changed = tuple(term for term in terms if term not in before)
    is_lost = (
        played.material is not None
        and room.material is None
        and is_unavailable(actor, played.material)
    )
    return RematchChanges(changed, is_lost) if changed else None
