"""The field for a new password. Where the connection is exposed, it gives out a passphrase."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from fliperama.services.accounts import passphrases


def field_for(request: HttpRequest) -> forms.CharField:
    if passphrases.is_required(request):
        return PassphraseField()
    return forms.CharField(
        label=_("New password"),
        help_text=_("At least 8 characters."),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class PassphraseInput(forms.TextInput):
    """Shows a new passphrase, or the same one again if the form comes back with an error."""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> str | None:
        posted: str = data.get(name, "")
        return posted if passphrases.is_ours(posted, data.get("passphrase_signature", "")) else None

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        passphrase = value or passphrases.make()
        context = {
            "input": super().render(name, passphrase, attrs, renderer),
            "input_id": attrs["id"],
            "signature": passphrases.signature_of(passphrase),
        }
        return render_to_string("account/_passphrase.html", context)


class PassphraseField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Your password"),
            help_text=format_lazy(
                "{} {}",
                _("Write it down or take a picture now, spaces and all: it is not shown again."),
                _("Others on this network could read one of your own, so the arcade makes one."),
            ),
            error_messages={
                "required": _("Here the arcade makes the password. Save this one, and try again.")
            },
            # With "off", a browser does not keep it among its suggestions for the next visitor.
            widget=PassphraseInput({"readonly": True, "autocomplete": "off", "translate": "no"}),
        )
