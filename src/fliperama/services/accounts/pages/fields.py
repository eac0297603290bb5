"""The fields and checks that several forms share."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from fliperama.services.accounts import limits, mail, names
from fliperama.services.accounts.models import User


def post_data(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def name_field() -> forms.CharField:
    return forms.CharField(
        label=_("Name"),
        help_text=_("Up to 24 characters, in any script. Other players see this."),
        max_length=names.MAX_LENGTH,
        widget=forms.TextInput({"autocomplete": "username"}),
    )


def email_field() -> forms.EmailField:
    return forms.EmailField(
        label=_("E-mail"), max_length=254, widget=forms.EmailInput({"autocomplete": "email"})
    )


def describe_email(field: forms.Field) -> None:
    """An address is asked for only where the arcade can send to it."""
    field.required = mail.is_configured()
    if field.required:
        field.help_text = _("We send a link to confirm it. Other players do not see this.")
    else:
        field.help_text = _("Optional. Other players do not see this.")


def clean_unused_name(typed: str, owner: User | None = None) -> str:
    name = names.clean_name(typed)
    if User.objects.named(name) not in (None, owner):
        raise ValidationError(_("Another player has that name. Pick a different one."))
    return name


def clean_unused_email(typed: str, owner: User | None = None) -> str:
    if User.objects.filter(email__iexact=typed).first() not in (None, owner):
        raise ValidationError(_("Another account has that e-mail address."))
    return typed.lower()


class PasswordConfirmedForm(forms.Form):
    """Asks for the password, so that a browser left open does not give the account away.

    An account with no password types its login name, so that nothing is done by a stray tap.
    """

    password = forms.CharField(
        label=_("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, user: User, **options: Any) -> None:
        super().__init__(post_data(request), **options)
        self.user = user
        self._login_id = request.session["login_id"]
        if not user.has_usable_password():
            del self.fields["password"]
            self.fields["login_name"] = forms.CharField(
                label=_("Type your login name to confirm"),
                help_text=_("Your login name is “%(name)s”.") % {"name": user.username},
                widget=forms.TextInput({"autocomplete": "off"}),
            )

    def clean_login_name(self) -> None:
        if names.name_key(self.cleaned_data["login_name"]) != self.user.name_key:
            raise ValidationError(_("That is not your login name. Try again."))

    def clean_password(self) -> None:
        limits.GUESSES_PER_LOGIN.spend(self._login_id)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError(_("That is not your password. Try again."))
        limits.GUESSES_PER_LOGIN.refund(self._login_id)
