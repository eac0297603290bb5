"""What a player does in a tournament."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from fliperama import bus
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.player_requests import (
    CheckIn,
    FollowTournament,
    JoinTournament,
    PressReady,
    Withdraw,
)
from fliperama.frontend.priority import leads_into_match
from fliperama.frontend.visitors import WebRequest, admit, admit_by_name
from fliperama.web.htmx_redirect import redirect_page
from fliperama.web.name_prompt import asks_again_on
from fliperama.web.tournaments.pages import tournament_page

STALE_CALLS = (Reason.NOT_CALLED, Reason.NOT_RUNNING, Reason.NOT_ENTERED)


@require_POST
@asks_again_on(tournament_page)
def join(request: WebRequest, code: str, team: int | None = None) -> HttpResponse:
    bus.ask(JoinTournament(admit_by_name(request), code, team))
    return back(request, code)


@require_POST
def check_in(request: WebRequest, code: str, entrant_id: int | None = None) -> HttpResponse:
    bus.ask(CheckIn(admit(request), code, entrant_id))
    return back(request, code)


@require_POST
def withdraw(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(Withdraw(admit(request), code))
    return back(request, code)


@require_POST
def follow(request: WebRequest, code: str, follows: bool) -> HttpResponse:
    bus.ask(FollowTournament(admit(request), code, follows))
    return back(request, code)


@leads_into_match()
@require_POST
def ready(request: WebRequest, code: str) -> HttpResponse:
    """Press Ready. A notification may outlive its call, so a stale press just opens the page."""
    try:
        bus.ask(PressReady(admit(request), code))
    except Refusal as refusal:
        if refusal.reason not in STALE_CALLS:
            raise
        return back(request, code)
    return back(request, code, "?ready")  # The match may start before the page has loaded.


def back(request: WebRequest, code: str, query: str = "") -> HttpResponse:
    return redirect_page(request, reverse("tournament", args=[code]) + query)
