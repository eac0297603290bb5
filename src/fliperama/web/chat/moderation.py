"""Muting, blocking and reporting, and what admins do about reports."""

from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.accounts import Actor, FindPlayer
from fliperama.contracts.chat import (
    REPORTS_TOPIC,
    ChatChannel,
    DismissReports,
    ListMuted,
    ListReports,
    MuteState,
    RemoveMessage,
    ReportedMessage,
    ReportMessage,
    ReportsChanged,
    SetMuteState,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.chat.counts import SCOPE_TITLES
from fliperama.web.live.embedding import PageParts
from fliperama.web.live.parts import Part, Snapshot, Source, Watch
from fliperama.web.names import PlayerNames, look_up_people


class Reports(Source[tuple[list[ReportedMessage], PlayerNames]], frozen=True):
    admin: Actor

    def watches(self) -> list[Watch]:
        return [(REPORTS_TOPIC, ReportsChanged)]

    def load(self) -> Snapshot[tuple[list[ReportedMessage], PlayerNames]]:
        reported = bus.ask(ListReports(self.admin))
        names = PlayerNames(
            who for each in reported for who in (each.message.author_id, *each.reporter_ids)
        )
        return Snapshot((reported, names), content=(reported, names.known))


class ReportList(Part, frozen=True):
    template = "chat/_reports.html"

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        if viewer is None:
            raise Refusal(Reason.NOT_ALLOWED)
        return [Reports(viewer)]

    def context(self, state: Snapshot[tuple[list[ReportedMessage], PlayerNames]]) -> dict[str, Any]:
        reported, names = state.value
        rows = [
            (
                each.message,
                _(SCOPE_TITLES[each.scope]),
                names.of(each.message.author_id),
                map(names.of, each.reporter_ids),
            )
            for each in reported
        ]
        return {"rows": rows}


@require_safe
def muted(request: WebRequest) -> HttpResponse:
    states = bus.ask(ListMuted(request.actor)) if request.actor else {}
    people = look_up_people(states)
    rows = [(people[who], state) for who, state in states.items()]
    return render(request, "chat/muted.html", {"rows": rows})


@require_POST
def mute(request: WebRequest) -> HttpResponse:
    """A button gives the player's id in the query string. The form gives a typed name."""
    try:
        state = MuteState(request.POST.get("silence", ""))
        chosen = UUID(request.GET["player"]) if "player" in request.GET else None
    except ValueError as error:
        raise BadRequest from error
    other_id = chosen or bus.ask(FindPlayer(request.POST.get("name", "").strip()))
    result = bus.ask(SetMuteState(admit(request), other_id, state, "unmute" in request.GET))
    outcomes = {
        MuteState.NONE: _("You see this player's messages again."),
        MuteState.MUTED: _("Muted. You can undo it under “Muted and blocked”."),
        MuteState.BLOCKED: _("Blocked. You can undo it under “Muted and blocked”."),
    }
    return _htmx_notice(request, outcomes[result]) or redirect("muted")


@require_POST
def report(request: WebRequest, channel: ChatChannel, message_id: int) -> HttpResponse:
    if request.actor is None and (channel.code or channel.partner_id):
        raise Refusal(Reason.NO_SUCH_CONVERSATION)
    bus.ask(ReportMessage(admit(request), channel, message_id))
    return _htmx_notice(request, _("Reported to the admins.")) or redirect("conversation", channel)


@require_safe
def reports(request: WebRequest) -> HttpResponse:
    return render(
        request, "chat/reports.html", {"reports": PageParts(request.actor).embed(ReportList())}
    )


@require_POST
def dismiss(request: WebRequest, message_id: int) -> HttpResponse:
    bus.ask(DismissReports(_require_actor(request), message_id))
    return redirect("reports")


@require_POST
def remove(request: WebRequest, message_id: int) -> HttpResponse:
    bus.ask(RemoveMessage(_require_actor(request), message_id))
    return _htmx_notice(request, _("The message is removed.")) or redirect("reports")


def _require_actor(request: WebRequest) -> Actor:
    if request.actor is None:
        raise Refusal(Reason.NOT_ALLOWED)
    return request.actor


def _htmx_notice(request: WebRequest, message: str) -> HttpResponse | None:
    """A notice for a request made by script. None for a plain form, which is redirected."""
    return render(request, "_notice.html", {"message": message}) if request.htmx else None
