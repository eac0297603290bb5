"""The big screen's live part."""

from typing import Any

from fliperama.contracts.accounts import Actor
from fliperama.runtime.work_queue import Priority
from fliperama.web.big_screen import scenes
from fliperama.web.live.parts import Code, Part, Source
from fliperama.web.nights.sources import NightDisplay
from fliperama.web.tournaments.play_parts import EventSnapshot, source_of


class BigScreen(Part, frozen=True):
    """The show of a night or of a tournament, by either's code."""

    code: Code
    template = "big_screen/_show.html"
    is_public = True
    priority = Priority.WRITE
    gather_s = 0.5
    busy_gather_s = 1

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [source_of(self.code)]

    def context(self, state: EventSnapshot) -> dict[str, Any]:
        if isinstance(state.value, NightDisplay):
            return scenes.of_night(state.value)
        return scenes.of_tournament(state.value)
