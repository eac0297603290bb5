"""Turns refusals and failures into pages that say what happened and what to do next."""

import logging
import sys
from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh, reswap, retarget

from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend import outages
from fliperama.frontend.refusals import REFUSALS

RETRY_AFTER_S = 2

logger = logging.getLogger(__name__)


class RefusalMiddleware:
    """Turns a `Refusal` into an error response.

    It is the innermost middleware, and is synchronous so that a whole request stays on one thread.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = refusal_in(error)
        return refuse(request, refusal) if refusal else None


UNKNOWN_CODES = (Reason.NO_SUCH_NIGHT, Reason.NO_SUCH_ROOM, Reason.NO_SUCH_TOURNAMENT)


def refusal_in(error: BaseException | None) -> Refusal | None:
    """The refusal that an error amounts to, if any.

    A database or disk failure in a view gives the same refusal as one in a service.
    """
    if isinstance(error, Refusal):
        return error
    if outages.is_storage_failure(error):
        logger.error("A page could not use the database or the disk: %s", error)
        return Refusal(Reason.STORAGE)
    return None


def explain(refusal: Refusal) -> tuple[int, str]:
    status, message = REFUSALS[refusal.reason]
    missing = outages.describe() if refusal.reason is Reason.UNAVAILABLE else ""
    return status, missing or _(message)


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    status, message = explain(refusal)
    if refusal.reason is Reason.NOT_ALLOWED and getattr(request, "actor", None) is None:
        message = _("That needs an account with the right role. Log in first.")
    response = _show(request, status, message, asks_code=refusal.reason in UNKNOWN_CODES)
    if response.status_code == 503:
        response["Retry-After"] = RETRY_AFTER_S
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if refusal := refusal_in(exception):
        return refuse(request, refusal)
    if isinstance(exception, DisallowedHost):
        message = _("The arcade does not know this address. Its host can add it with --public-url.")
        return _show(request, 400, message)
    return _show(request, 400, _("The arcade could not read that request. Go back and try again."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("That page was out of date, or cookies are blocked. Reload it and try again.")
    return _show(request, 403, message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _show(request, 404, _("There is no page at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    # The error came from a middleware outside `RefusalMiddleware`.
    if refusal := refusal_in(sys.exception()):
        return refuse(request, refusal)
    return _show(request, 500, _("Something went wrong. Try again, or tell the arcade's host."))


def _show(request: HttpRequest, status: int, message: str, asks_code: bool = False) -> HttpResponse:
    context = {"message": message, "asks_code": asks_code}
    if getattr(request, "htmx", False):
        # The thing that the page shows no longer exists.
        if status == 404 and request.method == "GET":
            return HttpResponseClientRefresh()
        notice = render(request, "_notice.html", context, status=status)
        return reswap(retarget(notice, "#notices"), "innerHTML")
    return render(request, "error.html", context, status=status)
