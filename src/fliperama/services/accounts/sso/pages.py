"""The way to the provider and back: to log in, to link an account, or to test the settings."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.openid_connect import views
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from requests import RequestException

from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import limits
from fliperama.services.accounts.groups import switching
from fliperama.services.accounts.models import (
    AccessPolicy,
    Group,
    SignOnProvider,
    User,
)
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_users
from fliperama.services.accounts.pages.profile import ROLE_NAMES
from fliperama.services.accounts.sso import identities
from fliperama.services.accounts.sso.claims import Claims

PROVIDER_ID = "sso"
BAD_ANSWERS = (RequestException, LookupError, TypeError, ValueError, AttributeError)
"""What allauth raises when the address is not that of a working provider."""

logger = logging.getLogger(__name__)


@require_safe
def log_in(request: AccountRequest) -> HttpResponse:
    _provider_in_use()
    return leave(request, "login")


@for_users
def link(request: AccountRequest) -> HttpResponse:
    provider, user = _provider_in_use(), request.account
    is_linked = identities.is_linked(user, provider.issuer)
    form = fields.PasswordConfirmedForm(request, user)
    may_unlink = user.has_usable_password() and not provider.is_only
    if form.is_valid() and "unlink" not in request.POST:
        return leave(request, "link")
    if form.is_valid() and may_unlink:
        try:
            identities.unlink(user)
            return redirect("/accounts/settings/?saved")
        except ValidationError as error:
            form.add_error(None, error)
    context = {"form": form, "provider": provider, "is_linked": is_linked, "may_unlink": may_unlink}
    return render(request, "sso/link.html", context)


def leave(request: AccountRequest, purpose: str) -> HttpResponse:
    limits.SIGN_ONS_PER_ADDRESS.spend(request.META["REMOTE_ADDR"])
    login_id = request.session.get("login_id", "")
    data = {"purpose": purpose, "login_id": login_id, "issuer": SignOnProvider.current().issuer}
    try:
        provider = get_adapter().get_provider(request, PROVIDER_ID)
        response: HttpResponse = provider.redirect(
            request, "login", switching.destination(request), data
        )
    except BAD_ANSWERS as error:
        text = _("The provider cannot be reached, or its address in the settings is wrong.")
        return failure(request, text, error, status=502)
    if request.method == "GET":
        return response
    # The pages' security policy lets no form lead to another site, even by a redirect.
    page = render(request, "sso/leaving.html", {"url": response["Location"]})
    page["Refresh"] = f"0; url={response['Location']}"
    return page


@require_safe
def come_back(request: AccountRequest, provider_id: str) -> HttpResponse:
    try:
        response: HttpResponse = views.callback(request, provider_id)
    except BAD_ANSWERS as error:
        logger.exception("A sign-on could not be completed")
        return failure(request, _("The provider did not say who you are."), error, status=502)
    return response


def finish(request: AccountRequest, claims: Claims, state: Mapping[str, Any]) -> HttpResponse:
    data = state["data"]
    is_same_login = data["login_id"] == getattr(request.actor, "login_id", None)
    if data["issuer"] != claims.provider.issuer or not (
        data["purpose"] == "login" or is_same_login
    ):
        return failure(request, _("The sign-on was cancelled, took too long or failed. Try again."))
    if data["purpose"] == "test":
        return _show_test(request, claims)
    _provider_in_use()
    if claims.obstacle:
        return failure(request, claims.obstacle, status=403)
    owner, destination = identities.owner_of(claims), state.get("next", "/")
    if data["purpose"] == "link":
        return _link(request, claims, owner)
    if owner is None and identities.wait_for_owner(request, claims):
        return redirect("sso_choice")
    return _admit(request, owner, claims, destination)


def choose(request: AccountRequest) -> HttpResponse:
    """For someone who may have an account already."""
    if not (waiting := identities.waiting(request)):
        return redirect("account_login")
    claims = waiting.claims
    if request.method == "POST":
        del request.session[identities.WAITING_KEY]
        return _admit(request, identities.owner_of(claims), claims, "/")
    return render(request, "sso/choice.html", {"waiting": waiting})


def failure(
    request: AccountRequest, text: str, cause: object = "", status: int = 400
) -> HttpResponse:
    """The cause may name the provider's inner addresses, so only admins see it."""
    is_admin = request.actor is not None and request.actor.role is Role.ADMIN
    context = {"text": text, "cause": str(cause)[:1000] if is_admin else ""}
    return render(request, "sso/failure.html", context, status=status)


def _admit(request: AccountRequest, user: User | None, claims: Claims, path: str) -> HttpResponse:
    if user is None:
        if getattr(request, "ban", None):
            raise Refusal(Reason.BANNED)
        if not (claims.provider.makes_accounts or AccessPolicy.current().admits_signups):
            text = _("You have no account here that is linked to that one. Ask an admin.")
            return failure(request, text, status=403)
        user = identities.make_account(request, claims)
    if user.is_active:
        identities.follow_claims(user, claims)
    request.has_signed_on = True
    return switching.log_in(request, user, path)


def _link(request: AccountRequest, claims: Claims, owner: User | None) -> HttpResponse:
    user = User.objects.get(player__id=request.actor.player_id)
    if owner not in (None, user):
        text = _("That sign-on belongs to another account here. Unlink or delete that one first.")
        return failure(request, text, status=409)
    identities.link(user, claims, request.actor.login_id)
    identities.follow_claims(user, claims)
    return redirect("/accounts/settings/?saved")


def _show_test(request: AccountRequest, claims: Claims) -> HttpResponse:
    request.actor.require(Role.ADMIN)
    context = {
        "claims": claims,
        "role": ROLE_NAMES[claims.role or Role.PLAYER],
        "groups": Group.objects.filter(id__in=claims.group_ids).order_by("name"),
        "raw": json.dumps(dict(claims.given), indent=2, ensure_ascii=False),
    }
    return render(request, "sso/test.html", context)


def _provider_in_use() -> SignOnProvider:
    if not (provider := SignOnProvider.current()).is_on:
        raise Http404
    return provider
