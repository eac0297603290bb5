"""Conversations, as a page and as the content of the panel."""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.accounts import FindPlayer, Role
from fliperama.contracts.chat import (
    MAX_MESSAGE_LENGTH,
    MAX_SEARCH_LENGTH,
    ChatChannel,
    ChatScope,
    GetChatOverview,
    ListMuted,
    ListPrivateChats,
    ReadChat,
    SendMessage,
)
from fliperama.contracts.game import translatable
from fliperama.contracts.lobby import ListMyRooms
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import CODE_LENGTH
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.chat.channels import MessageIdConverter
from fliperama.web.chat.notifications import badge, room_of, status_of
from fliperama.web.names import PlayerNames

TITLES = {
    ChatScope.EVERYONE: translatable("Everyone"),
    ChatScope.ROOM: translatable("Room"),
    ChatScope.TEAM: translatable("Team"),
    ChatScope.TOURNAMENT: translatable("Tournament"),
    ChatScope.PRIVATE: translatable("Private"),
}


@require_safe
def start(request: WebRequest) -> HttpResponse:
    """Beside a room or a tournament, chat opens on its conversation."""
    if code := room_of(request):
        scope = ChatScope.TOURNAMENT if len(code) == CODE_LENGTH else ChatScope.ROOM
        with suppress(Refusal):
            return read(request, ChatChannel(scope, code))
    return read(request, ChatChannel(ChatScope.EVERYONE))


@require_safe
def read(request: WebRequest, channel: ChatChannel) -> HttpResponse:
    actor, partner_id = request.actor, channel.partner_id
    search = request.GET.get("q", "")[:MAX_SEARCH_LENGTH].strip()
    before = _message_id(request.GET.get("before", ""))
    page = bus.ask(ReadChat(actor, channel, before, search))
    quoted = [line.quoted for line in page.lines if line.quoted]
    names = PlayerNames([partner_id, *(line.author_id for line in page.lines + quoted)])
    code = _room(request, channel.code)
    path = reverse("conversation", args=[channel])

    def address(before: int | None, search: str = search) -> str:
        return "" if before is None else _address(path, room=code, q=search, before=before)

    context = {
        "path": path,
        "here": address(before),
        "older": address(page.older),
        "newer": address(page.newer),
        "latest": address(0, ""),
        "search": search,
        "lines": [
            (line, names.of(line.author_id), line.quoted and names.of(line.quoted.author_id))
            for line in page.lines
        ],
        "partner_id": partner_id,
        "partner": partner_id and names.of(partner_id),
        "silence": actor and partner_id and bus.ask(ListMuted(actor)).get(partner_id),
        "longest_message": MAX_MESSAGE_LENGTH,
        "longest_search": MAX_SEARCH_LENGTH,
    }
    return _show(request, channel.scope, code, context)


@require_safe
def partners(request: WebRequest) -> HttpResponse:
    code = _room(request)
    if name := request.GET.get("name", "").strip():
        channel = ChatChannel(ChatScope.PRIVATE, partner_id=bus.ask(FindPlayer(name)))
        return redirect(_address(reverse("conversation", args=[channel]), room=code))
    unread = bus.ask(ListPrivateChats(request.actor)) if request.actor else {}
    names = PlayerNames(unread)
    context = {
        "here": _address(reverse("chat_partners"), room=code),
        "partners": [(who, names.of(who), badge(count)) for who, count in unread.items()],
    }
    return _show(request, ChatScope.PRIVATE, code, context)


@require_POST
def send(request: WebRequest, channel: ChatChannel) -> HttpResponse:
    if request.actor is None and channel.code:
        raise Refusal(RefusalReason.NO_SUCH_CONVERSATION)
    reply_to = _message_id(request.POST.get("reply_to", "")) or None
    bus.ask(SendMessage(admit(request), channel, request.POST.get("text", ""), reply_to))
    return HttpResponse(status=204) if request.htmx else redirect("conversation", channel)


def _show(
    request: WebRequest, scope: ChatScope, code: str, context: Mapping[str, object]
) -> HttpResponse:
    overview = bus.ask(GetChatOverview(request.actor, code))
    tabs = [
        (tab, _(title), _tab_address(tab, code), badge(overview.unread.get(tab, 0)))
        for tab, title in TITLES.items()
        if tab in overview.unread or tab is scope
    ]
    frame = {
        "scope": scope,
        "room": code,
        "tabs": tabs,
        "is_admin": request.actor and request.actor.role >= Role.ADMIN,
    }
    template = "chat/_panel.html" if request.htmx else "chat/chat.html"
    return render(request, template, {**context, **frame, **status_of(request, overview)})


def _room(request: WebRequest, code: str = "") -> str:
    """The page of chat is beside no room, so it takes the one that the player was last in."""
    code = code or room_of(request)
    if code or request.htmx or request.actor is None:
        return code
    with suppress(Refusal):
        rooms = bus.ask(ListMyRooms(request.actor))
        return next((room.code for room in rooms if room.kind is MatchKind.ONLINE), "")
    return ""


def _tab_address(scope: ChatScope, code: str) -> str:
    if scope is ChatScope.PRIVATE:
        return _address(reverse("chat_partners"), room=code)
    channel = ChatChannel(scope, "" if scope is ChatScope.EVERYONE else code)
    return _address(reverse("conversation", args=[channel]), room=code)


def _address(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def _message_id(text: str) -> int:
    return int(text) if re.fullmatch(MessageIdConverter.regex, text) else 0
