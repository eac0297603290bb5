"""The settings page, and an account's security: its password, TOTP and active logins."""

from django import forms
from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from fliperama.services.accounts import allauth_internals, logins, merging, tokens, totp
from fliperama.services.accounts.models import SignOnProvider
from fliperama.services.accounts.models.groups import Card
from fliperama.services.accounts.pages import fields, new_password
from fliperama.services.accounts.pages.decorators import AccountRequest, for_players, for_users
from fliperama.services.accounts.sso import identities

SAVED = "/accounts/settings/?saved"


class PasswordForm(fields.PasswordConfirmedForm):
    def __init__(self, request: AccountRequest) -> None:
        super().__init__(request, request.account)
        self.fields["new_password"] = new_password.field_for(request)


class TotpForm(fields.PasswordConfirmedForm):
    code = forms.CharField(
        label=_("Code from the app"),
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )
    field_order = ["code"]
    secret = ""

    def clean_code(self) -> None:
        if not allauth_internals.is_valid_totp_code(self.secret, self.cleaned_data["code"]):
            raise ValidationError(totp.WRONG_CODE)


@for_players
def overview(request: AccountRequest) -> HttpResponse:
    user, sso = request.player.user, SignOnProvider.current()
    context = {
        "account": user,
        "former_guest": merging.mergeable_guest(request.session, request.player),
        "has_totp": user and totp.is_on(user),
        "sso": sso,
        "is_linked": user and identities.is_linked(user, sso.issuer),
        "logins": logins.active().filter(player=request.player).order_by("-seen_at"),
    }
    return render(request, "account/settings.html", context)


@for_users
def change_password(request: AccountRequest) -> HttpResponse:
    user = request.account
    form = PasswordForm(request)
    if not form.is_valid():
        context = {"form": form, "ends_card": _logs_in_by_card(request)}
        return render(request, "account/change_password.html", context)
    user.set_password(form.cleaned_data["new_password"])
    user.pending_email = ""  # Whoever else had the old password may have asked for it.
    with transaction.atomic():
        user.save(update_fields=["password", "pending_email"])
        logins.end(request.player.logins.exclude(id=request.actor.login_id))
        tokens.revoke(user.tokens.all())
    request.user = user  # Reloading the user would end this session, which has the old hash.
    update_session_auth_hash(request, user)
    return redirect(SAVED)


@for_users
def switch_totp(request: AccountRequest) -> HttpResponse:
    """The submitted form decides between on and off, so that a resubmission does not undo it."""
    if _logs_in_by_card(request):
        # Two-step login ends a card, which would leave its holder with no way to log in.
        return redirect("change_password")
    turns_on = "sealed" in request.POST or not totp.is_on(request.account)
    return _turn_totp_on(request) if turns_on else _turn_totp_off(request)


@for_users
def renew_recovery_codes(request: AccountRequest) -> HttpResponse:
    if not totp.is_on(request.account):
        return redirect("switch_totp")
    form = fields.PasswordConfirmedForm(request, request.account)
    if form.is_valid():
        return _show_new_recovery_codes(request)
    context = {"form": form, "left": allauth_internals.count_recovery_codes(request.account)}
    return render(request, "mfa/recovery_codes.html", context)


@for_users
@require_POST
def end_logins(request: AccountRequest) -> HttpResponse:
    own, which = request.player.logins.all(), request.POST.get("login", "")
    others = own.exclude(id=request.actor.login_id)
    logins.end(others if which == "others" else own.filter(id=which))
    return redirect(settings.LOGIN_URL if which == request.actor.login_id else SAVED)


def _logs_in_by_card(request: AccountRequest) -> bool:
    has_card = Card.objects.filter(player=request.player).exists()
    return has_card and not request.account.has_usable_password()


def _turn_totp_on(request: AccountRequest) -> HttpResponse:
    sealed = request.POST.get("sealed") or totp.new_encrypted_secret()
    form = TotpForm(request, request.account)
    form.secret = secret = totp.decrypt(sealed)
    if form.is_valid():
        totp.turn_on(request.account, secret)
        return _show_new_recovery_codes(request)
    qr_code = mark_safe(totp.qr_code(request.account, secret))
    context = {"form": form, "sealed": sealed, "secret": secret, "qr_code": qr_code}
    return render(request, "mfa/turn_on.html", context)


def _show_new_recovery_codes(request: AccountRequest) -> HttpResponse:
    codes = allauth_internals.new_recovery_codes(request.account)
    return render(request, "mfa/recovery_codes.html", {"codes": codes})


def _turn_totp_off(request: AccountRequest) -> HttpResponse:
    form = fields.PasswordConfirmedForm(request, request.account)
    if not form.is_valid():
        return render(request, "mfa/turn_off.html", {"form": form})
    totp.turn_off(request.account)
    return redirect(SAVED)
