"""allauth's forms, in the arcade's words."""

from typing import Any

from allauth.account import forms
from allauth.mfa.base import forms as mfa_forms
from django.utils.translation import gettext as _


class SignupForm(forms.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.order_fields(["username", "email", "password1"])
        about_names = _("Up to 24 characters, in any script. Other players see this.")
        _describe(self, "username", _("Name"), about_names)
        _describe(self, "email", _("E-mail"), _("Other players do not see this."))
        _describe(self, "password1", _("Password"), _("At least 8 characters."))


class LoginForm(forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _describe(self, "login", _("Name or e-mail"))
        _describe(self, "password", _("Password"))


class CodeForm(mfa_forms.AuthenticateForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _describe(self, "code", _("Code from the app"))
        self.fields["code"].widget.attrs.update(inputmode="numeric", autofocus=True)


def _describe(form: Any, name: str, label: str, help_text: str = "") -> None:
    field = form.fields[name]
    field.label, field.help_text = label, help_text
    field.widget.attrs.pop("placeholder", None)
