"""Puts live parts into the page that a view renders."""

from dataclasses import dataclass
from typing import Any

import msgspec
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Refusal
from fliperama.runtime.work_queue import work_queue
from fliperama.web.live.hub import hub
from fliperama.web.live.parts import OUTAGES, Part, Rendering, Snapshot, Source, Value
from fliperama.web.live.patches import Markup


@dataclass(frozen=True)
class Embedded:
    """A part in a page's template: `<div {{ x.attributes }}>{{ x.html }}</div>`."""

    part: Part
    markup: Markup

    @property
    def attributes(self) -> SafeString:
        name = msgspec.json.encode(self.part).decode()
        return format_html('data-live="{}" data-version="{}"', name, self.markup.version)

    @property
    def html(self) -> SafeString:
        return mark_safe(self.markup.html)


class PageParts:
    """Renders the parts of one response. It loads a source only if the hub's is not current."""

    def __init__(self, viewer: Actor | None) -> None:
        self._viewer = viewer
        self._loaded: dict[Source[Any], Snapshot[Any]] = {}

    def read(self, source: Source[Value]) -> Snapshot[Value]:
        if source not in self._loaded:
            self._loaded[source] = hub.current(source) or _load(source)
        return self._loaded[source]

    def embed(self, part: Part) -> Embedded:
        if work_queue().is_busy and (shown := hub.shown_to_others(part, get_language())):
            return Embedded(part, shown.markup)
        state = part.state(self._viewer, *map(self.read, part.sources(self._viewer)))
        return Embedded(part, Rendering.of(part, state, get_language()).markup)


def _load(source: Source[Value]) -> Snapshot[Value]:
    try:
        return source.load_all([source])[0]
    except Refusal as refusal:
        if refusal.reason not in OUTAGES or (stand_in := source.stand_in()) is None:
            raise
        return stand_in
