"""The live part that leads a raid's pages on to its next round."""

from typing import Any
from uuid import UUID

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.raids import FindRaid, RaidChanged, raid_topic
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Code, Part, Snapshot, Source, Watch


class LatestRound(Source[UUID], frozen=True):
    code: str
    priority = Priority.MATCH

    def watches(self) -> list[Watch]:
        return [(raid_topic(self.code), RaidChanged)]

    def load(self) -> Snapshot[UUID]:
        return Snapshot(bus.ask(FindRaid(self.code)).match_id)


class NextRound(Part, frozen=True):
    """Empty until the raid has a later round than `match_id`."""

    code: Code
    match_id: UUID
    is_screen: bool = False
    template = "raids/_next_round.html"
    priority = Priority.MATCH

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [LatestRound(self.code)]

    def state(self, viewer: Actor | None, snapshot: Snapshot[UUID]) -> UUID | None:
        return None if snapshot.value == self.match_id else snapshot.value
