"""Middleware that keeps strangers out of a closed arcade, and a big screen to its event.

Both are refused everything that is not listed here, so a new page is closed to them. Static files
and the probes are served before any middleware.
"""

import re
from uuid import UUID

from django.conf import settings
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.http import urlencode

from fliperama import bus
from fliperama.contracts.access import Screen
from fliperama.contracts.matches import GetMatch
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import NIGHT_CODE_LENGTH, GetNight
from fliperama.frontend.branding import OPEN_PATHS
from fliperama.frontend.errors import refuse
from fliperama.frontend.visitors import View, WebRequest

WAYS_IN = (
    *OPEN_PATHS,
    "/accounts/card/",
    "/accounts/confirm/",
    "/accounts/deleted/",
    "/accounts/device/",
    "/accounts/inactive/",
    "/accounts/invitation/",
    "/accounts/login/",
    "/accounts/logout/",
    "/accounts/reset/",
    "/accounts/screen/",
    "/accounts/setup/",
)
MATCH_OR_TICKET = re.compile(r"/m/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/(?:ticket/)?")
AUDIO = re.compile(r"/songs/audio/\w+/")


def keep_strangers_out(get_response: View) -> View:
    def respond(request: WebRequest) -> HttpResponse:
        # The slash lets in an address that was typed without one, which Django then redirects.
        if not request.is_shut_out or f"{request.path}/".startswith(WAYS_IN):
            return get_response(request)
        if request.screen is None:
            return _send_to_login(request)
        try:
            _require_own_event(request, request.screen)
        except Refusal as refusal:
            return refuse(request, refusal)
        request.actor = request.screen.as_spectator()
        return get_response(request)

    return respond


def _send_to_login(request: WebRequest) -> HttpResponse:
    if request.htmx:
        # Scripts other than htmx show the notice, and do not follow the header.
        response = refuse(request, Refusal(Reason.BANNED if request.ban else Reason.ARCADE_CLOSED))
        response["HX-Redirect"] = _login_url(request.htmx.current_url_abs_path or "/")
        return response
    is_page = request.method in ("GET", "HEAD")
    return HttpResponseRedirect(_login_url(request.get_full_path() if is_page else "/"))


def _login_url(next_path: str) -> str:
    return f"{settings.LOGIN_URL}?{urlencode({'next': next_path})}"


def _require_own_event(request: WebRequest, screen: Screen) -> None:
    """A screen may read its event's page, that event's matches, and the songs that they play."""
    if request.method not in ("GET", "HEAD"):
        raise Refusal(Reason.ONLY_WATCHES)
    if request.path == screen.page or AUDIO.fullmatch(request.path):
        return
    match = MATCH_OR_TICKET.fullmatch(request.path)
    if not match or "projector" not in request.GET:
        raise Refusal(Reason.ONLY_WATCHES)
    event = bus.ask(GetMatch(None, UUID(match[1]))).fixture.event
    if event != screen.event and event not in _tournaments_of(screen):
        raise Refusal(Reason.ONLY_WATCHES)


def _tournaments_of(screen: Screen) -> set[str]:
    """The codes of the tournaments that have started in the screen's night."""
    if len(screen.event) != NIGHT_CODE_LENGTH:
        return set()
    return {item.tournament for item in bus.ask(GetNight(screen.event)).items if item.tournament}
