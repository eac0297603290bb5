"""The error page for a request that is turned away before Django's middleware sees it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from fliperama.frontend.security_headers import apply_policy


def page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """It needs no database and no bus, so it cannot tell who is looking."""

    def show(request: HttpRequest) -> HttpResponse:
        context = {"message": translation.gettext(message)}
        return render(request, "bare_error.html", context, status=status)

    with translation.override(translation.get_language_from_request(request)):
        return apply_policy(show)(request)
