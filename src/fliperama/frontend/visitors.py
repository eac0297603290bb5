"""Middleware that identifies the visitor, and creates a guest for one who wants to play."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django_htmx.middleware import HtmxDetails

from fliperama import bus
from fliperama.contracts.accounts import (
    PICTURES_PATH,
    Actor,
    AdmitGuest,
    Ban,
    ChooseName,
    FindBan,
    Identify,
    Role,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend.errors import refuse

LOGIN_OPTIONAL_PATHS = ("/api/", "/internal/")


class WebRequest(HttpRequest):
    """A request with the attributes that the middleware adds."""

    actor: Actor | None
    ban: Ban | None
    """A banned visitor has no actor, and may browse only as an anonymous visitor can."""
    new_cookie: str | None
    htmx: HtmxDetails


View = Callable[[WebRequest], HttpResponse]


def identify(get_response: View) -> View:
    def respond(request: WebRequest) -> HttpResponse:
        request.actor = request.ban = request.new_cookie = None
        cookie = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        if cookie and not request.path.startswith(PICTURES_PATH):
            try:
                request.actor = bus.ask(Identify(cookie))
                request.ban = None if request.actor else bus.ask(FindBan(cookie))
            # A player who was treated as anonymous would lose their login.
            except Refusal as refusal:
                if not request.path.startswith(LOGIN_OPTIONAL_PATHS):
                    return refuse(request, refusal)
        response = get_response(request)
        if request.new_cookie:
            response.set_cookie(
                settings.SESSION_COOKIE_NAME,
                request.new_cookie,
                max_age=settings.SESSION_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return respond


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
