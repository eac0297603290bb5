"""The GM's console, and what its buttons do."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.nights import (
    MAX_ANNOUNCEMENT_LENGTH,
    Announce,
    ChangeNightControls,
)
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.htmx_redirect import redirect_page
from fliperama.web.live.embedding import PageParts
from fliperama.web.moderation.rules import posted_change, rule_choices
from fliperama.web.moderation.waiting_names import WaitingNames
from fliperama.web.nights.console_parts import ConsoleControls, ConsolePeople, ConsoleProgramme
from fliperama.web.nights.sources import CurrentNight
from fliperama.web.sharing import link_context


@require_safe
def console(request: WebRequest, code: str) -> HttpResponse:
    parts = PageParts(request.actor)
    night = parts.read(CurrentNight(code.upper())).value
    night.require_gm(request.actor)
    controls = night.board.controls
    context = {
        "night": night,
        "chat_room": night.code,
        "now": timezone.now(),
        "controls": parts.embed(ConsoleControls(night.code)),
        "programme": parts.embed(ConsoleProgramme(night.code)),
        "people": parts.embed(ConsolePeople(night.code)),
        "waiting": parts.embed(WaitingNames(night.code)),
        "max_announcement": MAX_ANNOUNCEMENT_LENGTH,
        "is_locked": controls.is_locked,
        "has_cheers": controls.has_cheers,
        **rule_choices(controls.chat, controls.names),
    }
    return render(request, "nights/console.html", context | link_context(request, night.url))


@require_POST
def press(
    request: WebRequest, code: str, kind: type[TournamentRequest[None]], **fields: Any
) -> HttpResponse:
    """Send a request whose fields are all in the button's address."""
    return _ask(request, kind(staff_of(request), code, **fields))


@require_POST
def announce(request: WebRequest, code: str) -> HttpResponse:
    return _ask(request, Announce(staff_of(request), code, request.POST.get("text", "")))


@require_POST
def change_controls(request: WebRequest, code: str) -> HttpResponse:
    change = posted_change(request, ChangeNightControls, actor=staff_of(request), code=code)
    return _ask(request, change, "#house-rules")


def _ask(request: WebRequest, change: TournamentRequest[None], anchor: str = "") -> HttpResponse:
    bus.ask(change)
    return redirect_page(request, f"/n/{change.code.upper()}/console/{anchor}")
