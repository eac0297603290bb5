"""What a program needs to use the API: a token, and a bot account if it is to play."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from fliperama import bus
from fliperama.contracts.stats import FindPlayersWithMatches
from fliperama.services.accounts import limits, tokens
from fliperama.services.accounts.models import Token, User
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_users

SAVED = "/accounts/tokens/?saved"


class TokenForm(fields.PasswordConfirmedForm):
    name = forms.CharField(
        label=_("What it is for"),
        max_length=Token.MAX_NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    field_order = ["name"]


@for_users
def overview(request: AccountRequest) -> HttpResponse:
    user, secret = request.account, ""
    form = TokenForm(request, user)
    if form.is_valid():
        limits.NEW_TOKENS_PER_USER.spend(user.pk)
        try:
            # The masked CSRF token differs on each rendering, and is the same on a resubmission.
            form_key = request.POST.get("csrfmiddlewaretoken", "")
            secret = tokens.make(user, form.cleaned_data["name"], form_key)
        except ValidationError as error:
            limits.NEW_TOKENS_PER_USER.refund(user.pk)
            form.add_error(None, error)
    context = {
        "form": form,
        "secret": secret,
        "tokens": user.tokens.order_by("created_at"),
    }
    return render(request, "account/tokens.html", context)


@for_users
@require_POST
def revoke(request: AccountRequest) -> HttpResponse:
    tokens.revoke(request.account.tokens.filter(id=request.POST.get("token", "").replace("\0", "")))
    return redirect(SAVED)


@for_users
def become_bot(request: AccountRequest) -> HttpResponse:
    """Permanent, and only before the first match, so no history mixes a person and a program."""
    if request.account.is_bot:
        return redirect("tokens")
    has_played = bool(bus.ask(FindPlayersWithMatches(frozenset({request.player.id}))))
    form = fields.PasswordConfirmedForm(request, request.account)
    is_member = request.player.made_by_id is not None or request.player.memberships.exists()
    if not (has_played or is_member) and form.is_valid():
        User.objects.filter(id=request.account.id).update(is_bot=True)
        return redirect(SAVED)
    context = {"form": form, "has_played": has_played, "is_member": is_member}
    return render(request, "account/become_bot.html", context)
