"""The error page for a request that is turned away before Django's middleware sees it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from fliperama.frontend.security_headers import add_security_headers


def page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """Render the page without the database or the bus, and so without knowing the visitor."""

    def show(request: HttpRequest) -> HttpResponse:
        context = {"message": translation.gettext(message)}
        return render(request, "bare_error.html", context, status=status)

    with translation.override(translation.get_language_from_request(request)):
        return add_security_headers(show)(request)
