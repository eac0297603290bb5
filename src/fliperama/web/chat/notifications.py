"""The inbox, and the counts and toasts that every page shows."""

import re
from contextlib import suppress

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.accounts import player_topic
from fliperama.contracts.chat import (
    MAX_UNREAD_COUNT,
    ChatOverview,
    GetChatOverview,
    NotificationInfo,
    NotificationKind,
    ReadInbox,
)
from fliperama.contracts.messages import Refusal
from fliperama.contracts.tournaments.queries import LookUpTournaments
from fliperama.frontend.topic_tickets import ticket_for
from fliperama.frontend.visitors import WebRequest
from fliperama.web.chat.converters import CODE
from fliperama.web.names import PlayerNames


@require_safe
def status(request: WebRequest) -> HttpResponse:
    overview = bus.ask(GetChatOverview(request.actor, room_code_in(request)))
    return render(request, "chat/_status.html", status_context(request, overview))


@require_safe
def inbox(request: WebRequest) -> HttpResponse:
    notifications = bus.ask(ReadInbox(request.actor)) if request.actor else []
    template = "chat/_inbox.html" if request.htmx else "chat/inbox.html"
    return render(request, template, {"notifications": _with_names(notifications)})


def status_context(request: WebRequest, overview: ChatOverview) -> dict[str, object]:
    tickets = [ticket_for(topic) for topic in overview.topics]
    if request.actor:  # The page of a visitor who has just become a guest lacks this topic.
        tickets.insert(0, ticket_for(player_topic(request.actor.player_id), request.actor))
    return {
        "tickets": tickets,
        "unread": badge(sum(overview.unread.values())),
        "unseen": badge(overview.unseen),
        "toasts": _with_names(overview.toasts),
    }


def room_code_in(request: WebRequest) -> str:
    """The code of the room that the page around the panel shows."""
    code = request.GET.get("room", "")
    return code if re.fullmatch(CODE, code) else ""


def badge(count: int) -> str:
    return f"{MAX_UNREAD_COUNT - 1}+" if count >= MAX_UNREAD_COUNT else str(count or "")


def _with_names(notifications: list[NotificationInfo]) -> list[tuple[NotificationInfo, str]]:
    """Pair each notification with the name of its tournament, or else of its sender."""
    if not notifications:
        return []
    names = PlayerNames(notification.sender_id for notification in notifications)
    titles: dict[str, str] = {}
    if codes := frozenset(
        notification.code
        for notification in notifications
        if notification.kind is NotificationKind.TOURNAMENT
    ):
        with suppress(Refusal):
            titles = bus.ask(LookUpTournaments(codes))

    def name_in(notification: NotificationInfo) -> str:
        if notification.kind is NotificationKind.TOURNAMENT:
            return titles.get(notification.code, notification.code)
        return names.of(notification.sender_id) if notification.sender_id else ""

    return [(notification, name_in(notification)) for notification in notifications]
