"""The inbox, and the notifications that every page shows."""

from collections.abc import Hashable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.chat import InboxChanged, ReadInbox
from fliperama.frontend.visitors import WebRequest
from fliperama.runtime.work_queue import Priority
from fliperama.web.chat.counts import badge
from fliperama.web.chat.sources import NamedNotification, OwnChat, with_names
from fliperama.web.live.embedding import PageParts
from fliperama.web.live.parts import Number, Part, Snapshot, Source, Watch


class Notifications(Part, frozen=True):
    """The inbox's count and the toasts, which `dock.js` puts in their places."""

    template = "chat/_toasts.html"
    priority = Priority.MATCH

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OwnChat.of(viewer)]

    def state(self, viewer: Actor | None, own: Any) -> Hashable:
        overview, toasts = own.value
        return badge(overview.unseen), toasts

    def context(self, state: tuple[str, tuple[NamedNotification, ...]]) -> dict[str, Any]:
        return {"unseen": state[0], "toasts": state[1]}


class OwnInbox(Source[list[NamedNotification]], frozen=True):
    """Loading it marks the notifications as seen."""

    actor: Actor | None

    def watches(self) -> list[Watch]:
        return [(player_topic(self.actor.player_id), InboxChanged)] if self.actor else []

    def load(self) -> Snapshot[list[NamedNotification]]:
        return Snapshot(with_names(bus.ask(ReadInbox(self.actor)) if self.actor else []))


class Inbox(Part, frozen=True):
    seen_up_to: Number
    """Later notifications stay marked as new for as long as the page is open."""
    template = "chat/_inbox.html"

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OwnInbox(viewer)]


@require_safe
def inbox(request: WebRequest) -> HttpResponse:
    parts = PageParts(request.actor)
    named = parts.read(OwnInbox(request.actor)).value
    seen_up_to = max((each.id for each, _ in named if not each.is_new), default=0)
    oldest_new = min((each.id for each, _ in named if each.is_new), default=seen_up_to + 1)
    return render(request, "chat/inbox.html", {"inbox": parts.embed(Inbox(oldest_new - 1))})
