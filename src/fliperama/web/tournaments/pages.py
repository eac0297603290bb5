"""The pages that anyone may look at: the list, and a tournament."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from fliperama.contracts.accounts import Role
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.frontend.priority import leads_into_match
from fliperama.frontend.visitors import WebRequest
from fliperama.web.fields import number_in
from fliperama.web.live.embedding import PageParts
from fliperama.web.match_files import match_files
from fliperama.web.moderation.waiting_names import WaitingNames
from fliperama.web.name_prompt import name_prompt
from fliperama.web.sharing import link_context
from fliperama.web.tournaments.own_parts import OwnEntry, OwnPlace
from fliperama.web.tournaments.play_parts import lead_context, page_of
from fliperama.web.tournaments.shared_parts import (
    PHASES_BY_TAB,
    TournamentHeading,
    TournamentList,
    TournamentResults,
)
from fliperama.web.tournaments.sources import CurrentBoard


@require_safe
def list_page(request: WebRequest) -> HttpResponse:
    actor = request.actor
    tab: Any = request.GET.get("show", "")
    tab = tab if tab in PHASES_BY_TAB and (actor or tab != "mine") else ""
    context = {
        "tab": tab,
        "listed": PageParts(actor).embed(TournamentList(tab, number_in(request, "page") or 1)),
        "is_gm": actor is not None and actor.role >= Role.GM,
    }
    return render(request, "tournaments/list.html", context)


@leads_into_match(when=lambda request: "ready" in request.GET)
@require_safe
def tournament(request: WebRequest, code: str) -> HttpResponse:
    return tournament_page(request, code)


def tournament_page(request: WebRequest, code: str, name_problem: str = "") -> HttpResponse:
    parts, code = PageParts(request.actor), code.upper()
    display = parts.read(CurrentBoard(code)).value
    own, is_gm = display.entry_of(request.actor), display.info.summary.is_managed_by(request.actor)
    night = display.info.summary.night  # An item's page goes on leading by its night.
    if night and "ready" in request.GET:
        return redirect(page_of(night))
    has_door = display.phase is TournamentPhase.OPEN or display.info.takes_latecomers
    may_enter = has_door and not (own and own.seed)
    results = TournamentResults(code, "all" in request.GET, number_in(request, "round"))
    context = {
        "t": display,
        "chat_room": code,
        **lead_context(parts, night or code, bool(night) or display.settings.is_arena),
        "heading": parts.embed(TournamentHeading(code)),
        "entry": parts.embed(OwnEntry(code)),
        "place": parts.embed(OwnPlace(code)),
        "results": parts.embed(results),
        "match_files": match_files(display.game.id) if own else "",
        "prompt": name_prompt(request, name_problem) if may_enter else None,
        "waiting": parts.embed(WaitingNames(code)) if is_gm else None,
    }
    return render(
        request, "tournaments/tournament.html", context | link_context(request, display.url)
    )
