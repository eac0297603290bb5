"""The views that read and write conversations, on the chat page and in the chat panel."""

import re
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.accounts import Actor, FindPlayer, player_topic
from fliperama.contracts.chat import (
    MAX_MESSAGE_LENGTH,
    MAX_SEARCH_LENGTH,
    ChatChanged,
    ChatChannel,
    ChatScope,
    ListMuted,
    MuteState,
    SendMessage,
)
from fliperama.contracts.lobby import ListMyRooms
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import is_event_code
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.chat.addresses import conversation_url, tab_url
from fliperama.web.chat.converters import CODE, MessageIdConverter
from fliperama.web.chat.counts import ChatTabs, PartnerList
from fliperama.web.chat.lines import LatestLines, OwnLines
from fliperama.web.live.embedding import PageParts
from fliperama.web.live.parts import Part, Snapshot, Source, Watch
from fliperama.web.names import PlayerNames


class OwnMutes(Source[dict[UUID, MuteState]], frozen=True):
    actor: Actor

    def watches(self) -> list[Watch]:
        return [(player_topic(self.actor.player_id), ChatChanged)]

    def load(self) -> Snapshot[dict[UUID, MuteState]]:
        return Snapshot(bus.ask(ListMuted(self.actor)))


class UndoMute(Part, frozen=True):
    """Above a private conversation, the button that undoes a mute or a block of the partner."""

    partner_id: UUID
    template = "chat/_undo_mute.html"

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        if viewer is None:
            raise Refusal(Reason.NO_SUCH_CONVERSATION)
        return [OwnMutes(viewer)]

    def state(self, viewer: Actor | None, mutes: Snapshot[dict[UUID, MuteState]]) -> Hashable:
        return mutes.value.get(self.partner_id)


@require_safe
def start(request: WebRequest) -> HttpResponse:
    """On the page of a room or a tournament, chat opens on that one's conversation."""
    if code := _room_code_in(request):
        scope = ChatScope.TOURNAMENT if is_event_code(code) else ChatScope.ROOM
        with suppress(Refusal):
            return read(request, ChatChannel(scope, code))
    return read(request, ChatChannel(ChatScope.EVERYONE))


@require_safe
def read(request: WebRequest, channel: ChatChannel) -> HttpResponse:
    parts, scope, partner_id = PageParts(request.actor), channel.scope, channel.partner_id
    search = request.GET.get("q", "")[:MAX_SEARCH_LENGTH].strip()
    before = _message_id(request.GET.get("before", ""))
    code = _current_room_code(request, channel.code.upper())
    is_shared = not (partner_id or before or search)
    lines = (
        LatestLines(scope, code) if is_shared else OwnLines(scope, code, partner_id, before, search)
    )
    context = {
        "lines": parts.embed(lines),
        "path": conversation_url(channel),
        "current_url": conversation_url(channel, code, search, before),
        "latest": conversation_url(channel, code),
        "search": search,
        "before": before,
        "partner": partner_id and PlayerNames([partner_id]).of(partner_id),
        "undo_mute": partner_id and parts.embed(UndoMute(partner_id)),
        "longest_message": MAX_MESSAGE_LENGTH,
        "max_search_length": MAX_SEARCH_LENGTH,
    }
    return _render_chat(
        request, parts, ChatTabs(scope, code, scope if is_shared else None), context
    )


@require_safe
def private_chats(request: WebRequest) -> HttpResponse:
    parts, code = PageParts(request.actor), _current_room_code(request)
    if name := request.GET.get("name", "").strip():
        channel = ChatChannel(ChatScope.PRIVATE, partner_id=bus.ask(FindPlayer(name)))
        return redirect(conversation_url(channel, code))
    context = {
        "current_url": tab_url(ChatScope.PRIVATE, code),
        "partners": parts.embed(PartnerList(code)),
    }
    return _render_chat(request, parts, ChatTabs(ChatScope.PRIVATE, code), context)


@require_POST
def send(request: WebRequest, channel: ChatChannel) -> HttpResponse:
    if request.actor is None and channel.code:
        raise Refusal(Reason.NO_SUCH_CONVERSATION)
    reply_to = _message_id(request.POST.get("reply_to", "")) or None
    bus.ask(SendMessage(admit(request), channel, request.POST.get("text", ""), reply_to))
    return HttpResponse(status=204) if request.htmx else redirect("conversation", channel)


def _render_chat(
    request: WebRequest, parts: PageParts, tabs: ChatTabs, context: Mapping[str, object]
) -> HttpResponse:
    template = "chat/_chat.html" if request.htmx else "chat/chat.html"
    return render(request, template, {**context, "room": tabs.room, "tabs": parts.embed(tabs)})


def _room_code_in(request: WebRequest) -> str:
    """The code of the room that the page around the panel shows."""
    code = request.GET.get("room", "")
    return code.upper() if re.fullmatch(CODE, code) else ""


def _current_room_code(request: WebRequest, code: str = "") -> str:
    """The full chat page belongs to no room, so it uses the one that the player was last in."""
    code = code or _room_code_in(request)
    if code or request.htmx or request.actor is None:
        return code
    with suppress(Refusal):
        rooms = bus.ask(ListMyRooms(request.actor))
        return next((room.code for room in rooms if room.kind is MatchKind.ONLINE), "")
    return ""


def _message_id(text: str) -> int:
    return int(text) if re.fullmatch(MessageIdConverter.regex, text) else 0
