"""The API's entry point. It authenticates by token and never by cookie, so it needs no CSRF."""

import logging
import re

from django.http import HttpResponse
from django.urls import Resolver404, path, re_path, resolve
from django.views.decorators.csrf import csrf_exempt

from fliperama import bus
from fliperama.contracts.access import IsArcadeClosed
from fliperama.contracts.accounts import Actor, IdentifyToken
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend.errors import refusal_in
from fliperama.frontend.priority import leads_into_match
from fliperama.frontend.visitors import WebRequest
from fliperama.runtime.rate_limits import MemoryRateStore, RateLimiter
from fliperama.web.api import errors, reference

ROUTES = "fliperama.web.api.openapi"
"""Imported on first use: an arcade with no programs never pays for loading pydantic."""
INTO_MATCH = re.compile(r"/api/v1/\w+/[\w-]+/(call|ready|ticket|rematch)")
"""The routes by which a program gets into its match."""

REQUESTS_WITHOUT_TOKEN = RateLimiter("api-anonymous", 1200, 60, store=MemoryRateStore())
"""For each address. A valid token has its own limit, which `accounts` enforces."""

logger = logging.getLogger(__name__)


@leads_into_match(when=lambda request: bool(INTO_MATCH.fullmatch(request.path_info)))
@csrf_exempt
def answer(request: WebRequest) -> HttpResponse:
    try:
        request.actor = _admit(request)
        route = resolve(request.path_info, ROUTES)
        response: HttpResponse = route.func(request, **route.kwargs)
    except Resolver404:
        return errors.no_such_route()
    except Exception as error:
        if refusal := refusal_in(error):
            return errors.refused(refusal)
        logger.exception("The API failed at %s %r", request.method, request.path)
        return errors.server_error()
    return errors.wrong_method(response["Allow"]) if response.status_code == 405 else response


def _admit(request: WebRequest) -> Actor | None:
    """A request with no token, or a wrong one, counts against its address."""
    address = request.META["REMOTE_ADDR"]
    try:
        actor = _bearer_of(request)
    except Refusal as refusal:
        if refusal.reason is Reason.BAD_TOKEN:
            REQUESTS_WITHOUT_TOKEN.spend(address)
        raise
    if actor is None:
        REQUESTS_WITHOUT_TOKEN.spend(address)
        if bus.ask(IsArcadeClosed()):
            raise Refusal(Reason.ARCADE_CLOSED)
    return actor


def _bearer_of(request: WebRequest) -> Actor | None:
    """A wrong token is refused even where none is needed, so that its program finds out."""
    if "Authorization" not in request.headers:
        return None
    scheme, _, secret = request.headers["Authorization"].partition(" ")
    if scheme.lower() != "bearer":
        raise Refusal(Reason.BAD_TOKEN)
    return bus.ask(IdentifyToken(secret.strip()))


urlpatterns = [
    path("", reference.redirect_to_page),
    path("docs", reference.page, name="api_reference"),
    re_path("", answer),
]
