"""The page on which an admin sets single sign-on up."""

import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from fliperama.contracts.moderation import ModerationAction
from fliperama.services.accounts import logins, totp
from fliperama.services.accounts.access import policy
from fliperama.services.accounts.models import AccessPolicy, Group, Login, SignOnProvider, User
from fliperama.services.accounts.moderation import log
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_admins
from fliperama.services.accounts.sso import identities, pages

PLAIN_FIELDS = (
    "label",
    "issuer",
    "client_id",
    "scopes",
    "claim",
    "makes_accounts",
    "is_on",
    "is_only",
)
CONNECTION_FIELDS = ("issuer", "client_id", "scopes", "domains")
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


class ValuesField(forms.CharField):
    """Values with commas or semicolons between them."""

    def __init__(self, **details: Any) -> None:
        super().__init__(max_length=1000, required=False, **details)

    def clean(self, value: Any) -> list[str]:
        return [part.strip() for part in re.split("[,;]", super().clean(value)) if part.strip()]


class ProviderForm(forms.Form):
    label = forms.CharField(
        label=_("The provider's name"), help_text=_("It goes on the button."), max_length=40
    )
    issuer = forms.CharField(
        label=_("Issuer URL"), help_text="https://accounts.google.com", max_length=500
    )
    client_id = forms.CharField(label=_("Client ID"), max_length=500)
    secret = forms.CharField(
        label=_("Client secret"),
        help_text=_("Leave it empty to keep the one that is saved."),
        max_length=1000,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    domains = ValuesField(
        label=_("Only these mail domains"),
        help_text=_("With none, anyone whom the provider knows can come in."),
    )
    makes_accounts = forms.BooleanField(
        label=_("Newcomers get an account, even while registering is off"), required=False
    )
    is_on = forms.BooleanField(label=_("Offer it on the login page"), required=False)
    is_only = forms.BooleanField(
        label=_("Make it the only way in, and log out everyone who has not linked it"),
        required=False,
    )
    claim = forms.CharField(
        label=_("The claim for roles and groups"),
        help_text=_("Such as groups or realm_access.roles. Separate its values with commas."),
        max_length=200,
        required=False,
    )
    scopes = forms.CharField(
        label=_("Further scopes"),
        help_text=_("If the provider needs one to send that claim."),
        max_length=500,
        required=False,
    )
    admin = ValuesField(label=_("Values that make an admin"))
    gm = ValuesField(label=_("Values that make a GM"))

    def __init__(self, request: AccountRequest, provider: SignOnProvider) -> None:
        lists = {"domains": provider.domains, **provider.role_values, **provider.group_values}
        initial = {name: getattr(provider, name) for name in PLAIN_FIELDS}
        initial |= {name: ", ".join(values) for name, values in lists.items()}
        super().__init__(fields.post_data(request), initial=initial)
        self._admin, self._provider = request.account, provider
        groups = Group.objects.filter(archived_at=None).order_by("name")
        self.group_ids = [str(group.id) for group in groups]
        for group in groups:
            label = _("Values for the group %(name)s") % {"name": group.name}
            self.fields[str(group.id)] = ValuesField(label=label)

    def clean_issuer(self) -> str:
        typed: str = self.cleaned_data["issuer"]
        issuer = typed.removesuffix("/.well-known/openid-configuration").rstrip("/")
        try:
            url = urlsplit(issuer)
        except ValueError:
            url = urlsplit("")
        is_safe = url.scheme == "https" or (url.scheme == "http" and url.hostname in LOOPBACK_NAMES)
        if not (is_safe and url.hostname):
            raise ValidationError(_("Give an address that starts with https://."))
        return issuer

    def clean_domains(self) -> list[str]:
        typed = " ".join(self.cleaned_data["domains"]).lower()
        domains = [domain.removeprefix("@") for domain in typed.split()]
        if not all(re.fullmatch(r"[\w-]+(\.[\w-]+)+", domain) for domain in domains):
            raise ValidationError(_("Give only what follows the @, such as school.example."))
        return domains

    def clean(self) -> None:
        chosen = self.cleaned_data
        is_linked = identities.is_linked(self._admin, chosen.get("issuer", ""))
        is_changed = chosen.get("secret") or any(
            chosen.get(name) != getattr(self._provider, name) for name in CONNECTION_FIELDS
        )
        if chosen.get("is_only") and is_changed:
            text = _(
                "A slip here could lock everyone out. Untick “the only way in”, and test first."
            )
            self.add_error(None, text)
        elif chosen.get("is_only") and not (chosen.get("is_on") and is_linked):
            text = _(
                "Before it is the only way in, offer it and link your own account in Settings."
            )
            self.add_error(None, text)
        if not chosen.get("claim") and any(map(chosen.get, ("admin", "gm", *self.group_ids))):
            self.add_error("claim", _("Name the claim that has these values."))

    @transaction.atomic
    def save(self) -> None:
        chosen, provider, rules = self.cleaned_data, self._provider, AccessPolicy.locked()
        if chosen["secret"]:
            provider.encrypted_secret = totp.TotpAdapter().encrypt(chosen["secret"])
        elif chosen["issuer"] != provider.issuer:  # One provider must not get another's secret.
            provider.encrypted_secret = ""
        for name in (*PLAIN_FIELDS, "domains"):
            setattr(provider, name, chosen[name])
        provider.role_values = {name: chosen[name] for name in ("admin", "gm")}
        provider.group_values = {name: chosen[name] for name in self.group_ids if chosen[name]}
        provider.save()
        if provider.is_only:
            policy.store(replace(policy.rules_of(rules), admits_guests=False, admits_signups=False))
            unlinked = User.objects.filter(is_active=True).exclude(
                identities__issuer=provider.issuer
            )
            logins.end(Login.objects.filter(player__user__in=unlinked))


@for_admins
def edit(request: AccountRequest) -> HttpResponse:
    form = ProviderForm(request, SignOnProvider.current())
    if form.is_valid():
        form.save()
        log.record(ModerationAction.SIGN_ON_SET, request.actor.player_id)
        if "test" in request.POST:
            return pages.leave(request, "test")
        return redirect(f"{request.path}?saved")
    callback = reverse("openid_connect_callback", args=[pages.PROVIDER_ID])
    context = {"form": form, "callback": request.build_absolute_uri(callback)}
    return render(request, "sso/settings.html", context)
