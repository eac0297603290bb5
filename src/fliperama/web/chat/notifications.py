"""The inbox, and the counts and toasts that every page shows."""

import re
from contextlib import suppress

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.accounts import player_topic
from fliperama.contracts.chat import (
    MAX_COUNTED,
    ChatOverview,
    GetChatOverview,
    Notification,
    NotificationKind,
    ReadInbox,
)
from fliperama.contracts.messages import Refusal
from fliperama.contracts.tournaments import LookUpTournaments
from fliperama.frontend.topic_tickets import ticket_for
from fliperama.frontend.visitors import WebRequest
from fliperama.web.chat.channels import CODE
from fliperama.web.names import PlayerNames


@require_safe
def status(request: WebRequest) -> HttpResponse:
    overview = bus.ask(GetChatOverview(request.actor, room_of(request)))
    return render(request, "chat/_status.html", status_of(request, overview))


@require_safe
def inbox(request: WebRequest) -> HttpResponse:
    notes = bus.ask(ReadInbox(request.actor)) if request.actor else []
    template = "chat/_inbox.html" if request.htmx else "chat/inbox.html"
    return render(request, template, {"notes": _with_names(notes)})


def status_of(request: WebRequest, overview: ChatOverview) -> dict[str, object]:
    tickets = [ticket_for(topic) for topic in overview.topics]
    if request.actor:  # A visitor who has just become a guest does not follow this yet.
        tickets.insert(0, ticket_for(player_topic(request.actor.player_id), request.actor))
    return {
        "tickets": tickets,
        "unread": badge(sum(overview.unread.values())),
        "unseen": badge(overview.unseen),
        "toasts": _with_names(overview.toasts),
    }


def room_of(request: WebRequest) -> str:
    """The code of the room that the page around the panel shows."""
    code = request.GET.get("room", "")
    return code if re.fullmatch(CODE, code) else ""


def badge(count: int) -> str:
    return f"{MAX_COUNTED - 1}+" if count >= MAX_COUNTED else str(count or "")


def _with_names(notes: list[Notification]) -> list[tuple[Notification, str]]:
    """Each with the name of its tournament, or else of its sender."""
    if not notes:
        return []
    names = PlayerNames(note.sender_id for note in notes)
    titles: dict[str, str] = {}
    if codes := frozenset(note.code for note in notes if note.kind is NotificationKind.TOURNAMENT):
        with suppress(Refusal):
            titles = bus.ask(LookUpTournaments(codes))

    def name_in(note: Notification) -> str:
        if note.kind is NotificationKind.TOURNAMENT:
            return titles.get(note.code, note.code)
        return names.of(note.sender_id) if note.sender_id else ""

    return [(note, name_in(note)) for note in notes]
