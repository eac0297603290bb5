"""The views that read and write conversations, on the chat page and in the chat panel."""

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
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.state import CODE_LENGTH
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.chat.converters import MessageIdConverter
from fliperama.web.chat.notifications import badge, room_code_in, status_context
from fliperama.web.names import PlayerNames

SCOPE_TITLES = {
    ChatScope.EVERYONE: translatable("Everyone"),
    ChatScope.ROOM: translatable("Room"),
    ChatScope.TEAM: translatable("Team"),
    ChatScope.TOURNAMENT: translatable("Tournament"),
    ChatScope.PRIVATE: translatable("Private"),
}


@require_safe
def start(request: WebRequest) -> HttpResponse:
    """On the page of a room or a tournament, chat opens on that one's conversation."""
    if code := room_code_in(request):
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
    quoted = [message.quoted for message in page.messages if message.quoted]
    names = PlayerNames([partner_id, *(message.author_id for message in page.messages + quoted)])
    code = _current_room_code(request, channel.code)
    path = reverse("conversation", args=[channel])

    def page_url(before: int | None, search: str = search) -> str:
        return "" if before is None else _url(path, room=code, q=search, before=before)

    context = {
        "path": path,
        "current_url": page_url(before),
        "older": page_url(page.older),
        "newer": page_url(page.newer),
        "latest": page_url(0, ""),
        "search": search,
        "chat_messages": [
            (
                message,
                names.of(message.author_id),
                message.quoted and names.of(message.quoted.author_id),
            )
            for message in page.messages
        ],
        "partner_id": partner_id,
        "partner": partner_id and names.of(partner_id),
        "mute_state": actor and partner_id and bus.ask(ListMuted(actor)).get(partner_id),
        "longest_message": MAX_MESSAGE_LENGTH,
        "max_search_length": MAX_SEARCH_LENGTH,
    }
    return _render_chat(request, channel.scope, code, context)


@require_safe
def private_chats(request: WebRequest) -> HttpResponse:
    code = _current_room_code(request)
    if name := request.GET.get("name", "").strip():
        channel = ChatChannel(ChatScope.PRIVATE, partner_id=bus.ask(FindPlayer(name)))
        return redirect(_url(reverse("conversation", args=[channel]), room=code))
    unread = bus.ask(ListPrivateChats(request.actor)) if request.actor else {}
    names = PlayerNames(unread)
    context = {
        "current_url": _url(reverse("chat_partners"), room=code),
        "partners": [(who, names.of(who), badge(count)) for who, count in unread.items()],
    }
    return _render_chat(request, ChatScope.PRIVATE, code, context)


@require_POST
def send(request: WebRequest, channel: ChatChannel) -> HttpResponse:
    if request.actor is None and channel.code:
        raise Refusal(Reason.NO_SUCH_CONVERSATION)
    reply_to = _message_id(request.POST.get("reply_to", "")) or None
    bus.ask(SendMessage(admit(request), channel, request.POST.get("text", ""), reply_to))
    return HttpResponse(status=204) if request.htmx else redirect("conversation", channel)


def _render_chat(
    request: WebRequest, scope: ChatScope, code: str, context: Mapping[str, object]
) -> HttpResponse:
    overview = bus.ask(GetChatOverview(request.actor, code))
    tabs = [
        (tab, _(title), _tab_url(tab, code), badge(overview.unread.get(tab, 0)))
        for tab, title in SCOPE_TITLES.items()
        if tab in overview.unread or tab is scope
    ]
    common = {
        "scope": scope,
        "room": code,
        "tabs": tabs,
        "is_admin": request.actor and request.actor.role >= Role.ADMIN,
    }
    template = "chat/_panel.html" if request.htmx else "chat/chat.html"
    return render(request, template, {**context, **common, **status_context(request, overview)})


def _current_room_code(request: WebRequest, code: str = "") -> str:
    """The full chat page belongs to no room, so it uses the one that the player was last in."""
    code = code or room_code_in(request)
    if code or request.htmx or request.actor is None:
        return code
    with suppress(Refusal):
        rooms = bus.ask(ListMyRooms(request.actor))
        return next((room.code for room in rooms if room.kind is MatchKind.ONLINE), "")
    return ""


def _tab_url(scope: ChatScope, code: str) -> str:
    if scope is ChatScope.PRIVATE:
        return _url(reverse("chat_partners"), room=code)
    channel = ChatChannel(scope, "" if scope is ChatScope.EVERYONE else code)
    return _url(reverse("conversation", args=[channel]), room=code)


def _url(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def _message_id(text: str) -> int:
    return int(text) if re.fullmatch(MessageIdConverter.regex, text) else 0
