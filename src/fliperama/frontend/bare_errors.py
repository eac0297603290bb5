"""The error page for a request that is turned away before Django's middleware sees it."""

import random
from functools import cache

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation

from fliperama.contracts.game import translatable
from fliperama.contracts.messages import Reason
from fliperama.frontend.security_headers import add_security_headers

RETRY_AFTER_S = (2, 6)
"""Each visitor gets a random wait in this range, so that they do not all come back together."""
BUSY_PAGE = translatable("The arcade is very busy. This page tries again in a moment.")
BUSY_FORM = translatable("The arcade is very busy, and has not done that. Try again in a moment.")


def page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """Render the page without the database or the bus, and so without knowing the visitor."""

    def show(request: HttpRequest) -> HttpResponse:
        context = {"message": translation.gettext(message)}
        return render(request, "bare_error.html", context, status=status)

    with translation.override(translation.get_language_from_request(request)):
        return add_security_headers(show)(request)


def busy(request: HttpRequest) -> HttpResponse:
    """The answer to a request that was shed. It must cost next to nothing."""
    language, is_read = translation.get_language_from_request(request), request.method == "GET"
    wait_s = str(random.randint(*RETRY_AFTER_S))
    headers = {"Retry-After": wait_s}
    is_api = request.path.startswith("/api/")
    with translation.override(language):
        text = translation.gettext(BUSY_PAGE if is_read and not is_api else BUSY_FORM)
    if is_api:
        problem = {"code": Reason.UNAVAILABLE, "message": text, "detail": "", "fields": {}}
        return JsonResponse(problem, status=503, headers=headers)
    if "HX-Request" in request.headers:
        headers |= {"HX-Retarget": "#notices", "HX-Reswap": "innerHTML"}
    elif is_read:
        headers["Refresh"] = wait_s
    rendered = _busy_page(language, text, is_notice="HX-Retarget" in headers)
    return HttpResponse(rendered.content, status=503, headers={**rendered.headers, **headers})


@cache
def _busy_page(language: str, message: str, is_notice: bool) -> HttpResponse:
    def show(request: HttpRequest) -> HttpResponse:
        template = "_notice.html" if is_notice else "bare_error.html"
        return render(request, template, {"message": message})

    with translation.override(language):
        return add_security_headers(show)(HttpRequest())
