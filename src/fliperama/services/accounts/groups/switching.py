"""Logs a browser in without a password, in place of whoever was using it."""

from allauth.account.utils import perform_login
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.utils.http import url_has_allowed_host_and_scheme

from fliperama.services.accounts import merging
from fliperama.services.accounts.models import User


def log_in(request: HttpRequest, user: User, path: str = "") -> HttpResponse:
    """Leads to `path` or `?next=`, by way of any two-step code and any offer to merge."""
    if auth.SESSION_KEY in request.session:
        merging.log_out(request)
    response: HttpResponse = perform_login(request, user, redirect_url=path or destination(request))
    return response


def destination(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    return wanted if url_has_allowed_host_and_scheme(wanted, request.get_host()) else "/"
