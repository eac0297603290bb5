"""allauth's sign-up and login forms, with our labels and our handling of e-mail addresses."""

from typing import Any

from allauth.account import forms
from allauth.core import context
from allauth.mfa.base import forms as mfa_forms
from django.http import HttpRequest
from django.utils.translation import gettext as _

from fliperama.services.accounts import email_addresses, mail, passphrases
from fliperama.services.accounts.models import User
from fliperama.services.accounts.pages import fields, new_password


class SignupForm(forms.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.order_fields(["username", "email", "password1"])
        about_names = _("Up to 24 characters, in any script. Other players see this.")
        _set_label(self, "username", _("Name"), about_names)
        _set_label(self, "email", _("E-mail"))
        fields.describe_email(self.fields["email"])
        _set_label(self, "password1", _("Password"), _("At least 8 characters."))
        if passphrases.is_required(context.request):
            self.fields["password1"] = new_password.PassphraseField()

    def validate_unique_email(self, value: str) -> str:
        """Skip allauth's check. `clean` checks last, so an invalid form reveals no address."""
        return value

    def clean(self) -> dict[str, Any]:
        cleaned: dict[str, Any] = super().clean()
        needs_check = cleaned.get("email") and not self.errors and not mail.is_configured()
        if needs_check and (
            problem := email_addresses.availability_error(context.request, cleaned["email"])
        ):
            self.add_error("email", problem)
        return cleaned

    def save(self, request: HttpRequest) -> User:
        pending = self.cleaned_data["email"] if mail.is_configured() else ""
        if pending or not self.cleaned_data["email"]:
            self.cleaned_data["email"] = email_addresses.placeholder()
        user: User = super().save(request)
        if pending:  # If sending fails, the account is kept, and Settings can send it again.
            email_addresses.send_confirmation(request, user, pending)
        return user


class LoginForm(forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        about_addresses = _("An address works once you have confirmed it.")
        _set_label(
            self, "login", _("Name or e-mail"), about_addresses if mail.is_configured() else ""
        )
        _set_label(self, "password", _("Password"))


class TotpLoginForm(mfa_forms.AuthenticateForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _set_label(self, "code", _("Code"))
        self.fields["code"].widget.attrs.update(inputmode="numeric", autofocus=True)


def _set_label(form: Any, name: str, label: str, help_text: str = "") -> None:
    field = form.fields[name]
    field.label, field.help_text = label, help_text
    field.widget.attrs.pop("placeholder", None)
