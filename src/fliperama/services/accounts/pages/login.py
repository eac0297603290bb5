"""Wraps allauth's login, sign-up, logout and TOTP views, to add checks that they lack."""

from allauth.account import views
from allauth.mfa.base import views as mfa_views
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import limits, merging, sessions
from fliperama.services.accounts.models import SignOnProvider
from fliperama.services.accounts.sso import identities


def log_in(request: HttpRequest) -> HttpResponse:
    """Where single sign-on is the only way in, a password serves only to link an account to it."""
    sso = SignOnProvider.current()
    waiting = identities.waiting(request)
    if request.method == "POST" and sso.is_only and not waiting:
        raise Refusal(Reason.SIGN_ON_ONLY)
    context = {"sso": sso, "waiting": waiting}
    response: HttpResponse = views.LoginView.as_view(extra_context=context)(request)
    return response


def sign_up(request: HttpRequest) -> HttpResponse:
    if getattr(request, "ban", None):
        raise Refusal(Reason.BANNED)
    if request.method == "POST":
        limits.SIGNUPS_PER_ADDRESS.spend(request.META["REMOTE_ADDR"])
    try:
        response: HttpResponse = views.signup(request)
    except IntegrityError:  # Someone took the name meanwhile. Validating again shows the error.
        response = views.signup(request)
    return response


def log_out(request: HttpRequest) -> HttpResponse:
    """allauth treats a banned account as logged out, and would leave its session in place."""
    ban = getattr(request, "ban", None)
    if request.method == "POST" and ban and ban.can_log_out:
        sessions.end_login(request)
        merging.log_out(request)
    response: HttpResponse = views.logout(request)
    return response


def ask_for_code(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and "code" not in request.POST:  # allauth expects a passkey then.
        return redirect("mfa_authenticate")
    response: HttpResponse = mfa_views.authenticate(request)
    return response
