"""Middleware that identifies the visitor, and creates a guest for one who wants to play."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django_htmx.middleware import HtmxDetails

from fliperama import bus
from fliperama.contracts.access import Ban, IsArcadeClosed, Screen
from fliperama.contracts.accounts import (
    PICTURES_PATH,
    Actor,
    AdmitGuest,
    ChooseName,
    Identify,
    Role,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend import proxies
from fliperama.frontend.cookies import inspection_of, set_lasting_cookie
from fliperama.frontend.errors import refuse

API_PAGES = ("/api/v1/", "/api/v1/docs")


class WebRequest(HttpRequest):
    """A request with the attributes that the middleware adds."""

    actor: Actor | None
    ban: Ban | None
    """A banned browser has no actor. It may do what a stranger can, except become a new player."""
    screen: Screen | None
    """A login comes first, so a browser that has one is not a big screen."""
    is_shut_out: bool
    """True for a stranger in a closed arcade and for a big screen, whom `gate.py` holds back."""
    is_exposed: bool
    """Whether others on the network could read a password. Only `/accounts/` asks for any."""
    new_cookie: str | None
    htmx: HtmxDetails


View = Callable[[WebRequest], HttpResponse]


def identify(get_response: View) -> View:
    def respond(request: WebRequest) -> HttpResponse:
        request.actor = request.ban = request.screen = request.new_cookie = None
        request.is_shut_out = False
        request.is_exposed = request.path.startswith("/accounts/") and proxies.is_exposed(request)
        try:
            if _depends_on_visitor(request.path):
                _recognise(request)
        # To go on would lose a player their login, or show a closed arcade to a stranger.
        except Refusal as refusal:
            return refuse(request, refusal)
        response = get_response(request)
        if request.new_cookie:
            set_lasting_cookie(response, settings.SESSION_COOKIE_NAME, request.new_cookie)
        if request.ban:
            set_lasting_cookie(response, settings.BAN_COOKIE_NAME, request.ban.cookie)
        return response

    return respond


def _depends_on_visitor(path: str) -> bool:
    if ("accounts" if path.startswith("/accounts/") else "web") not in settings.CONFIG.parts:
        return False  # This process has no page there.
    if path.startswith(PICTURES_PATH):  # A page has many, and an open arcade shows them to anyone.
        return bus.ask(IsArcadeClosed())
    if path.startswith("/api/v1/"):  # The API goes by tokens, and keeps strangers out itself.
        return path in API_PAGES
    if path.startswith("/internal/"):  # In a cluster, only Caddy can ask for these.
        return not settings.CONFIG.nats_url
    return path != "/language/"


def _recognise(request: WebRequest) -> None:
    if cookie := request.COOKIES.get(settings.SESSION_COOKIE_NAME):
        request.actor = bus.ask(Identify(cookie))
    if request.actor is None:
        stranger = bus.ask(inspection_of(request.COOKIES))
        request.ban, request.screen = stranger.ban, stranger.screen
        request.is_shut_out = stranger.is_arcade_closed or stranger.screen is not None


def staff_of(request: WebRequest) -> Actor:
    """The request's actor, who must be a GM or an admin."""
    if request.actor is None or request.actor.role < Role.GM:
        raise Refusal(Reason.NOT_ALLOWED)
    return request.actor


def admit_by_name(request: WebRequest) -> Actor:
    """Like `admit`, for a form that may have the field in `_name_prompt.html`."""
    name = request.POST.get("display_name", "")
    if request.actor and name.strip():
        bus.ask(ChooseName(request.actor, name))
    return admit(request, name, request.POST.get("made_up_name", ""))


def admit(request: WebRequest, display_name: str = "", made_up_name: str = "") -> Actor:
    """The request's actor. An anonymous visitor becomes a guest now, so use this only in POSTs."""
    if request.actor is None:
        if request.ban:
            raise Refusal(Reason.BANNED)
        admission = bus.ask(AdmitGuest(request.META["REMOTE_ADDR"], display_name, made_up_name))
        request.actor, request.new_cookie = admission.actor, admission.cookie
    return request.actor
