"""A forgotten password: the e-mail with a link, and Django's page behind that link."""

from typing import Any

from django import forms
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from fliperama.runtime import branding
from fliperama.services.accounts import email_addresses, limits, logins, mail, recovery, tokens
from fliperama.services.accounts.models import PLACEHOLDER_EMAIL_SUFFIX, Login, User
from fliperama.services.accounts.pages import fields, new_password
from fliperama.services.accounts.pages.decorators import shareable_url

MAX_LINKS_PER_MAIL = 5


class ResetRequestForm(forms.Form):
    email = fields.email_field()


class NewPasswordForm(forms.Form):
    def __init__(self, request: HttpRequest, user: User, **options: Any) -> None:
        super().__init__(**options)
        self.user = user
        self.fields["new_password"] = new_password.field_for(request)

    def save(self) -> User:
        self.user.set_password(self.cleaned_data["new_password"])
        self.user.pending_email = ""  # Whoever had the old password may have asked for it.
        with transaction.atomic():
            self.user.save(update_fields=["password", "pending_email"])
            logins.end(Login.objects.filter(player__user=self.user))
            tokens.revoke(self.user.tokens.all())
        return self.user


class NewPasswordView(PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "account/reset_choose.html"
    success_url = "/accounts/login/?reset"

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"request": self.request}


choose_password = NewPasswordView.as_view()


def request_link(request: HttpRequest) -> HttpResponse:
    if not mail.is_configured():
        return render(request, "account/reset_no_mail.html")
    form = ResetRequestForm(fields.post_data(request))
    if form.is_valid():
        limits.RESETS_PER_ADDRESS.spend(request.META["REMOTE_ADDR"])
        if _send_links(request, form.cleaned_data["email"].lower()):
            return render(request, "account/reset_sent.html")
        form.add_error(None, _("The e-mail could not be sent. Ask an admin for a reset link."))
    return render(request, "account/reset_ask.html", {"form": form})


def _send_links(request: HttpRequest, address: str) -> bool:
    """An unknown address gets an e-mail too, so that timing and errors do not reveal it."""
    paragraphs = (
        _reset_link(request, address)
        or _confirmation_links(request, address)
        or [
            _("Someone asked to reset a password, but no account can be reset from this address."),
            _("If it was you, try another address, or ask an admin."),
        ]
    )
    subject = _("Your %(arcade)s password") % {"arcade": branding.current().name}
    return mail.send(request, address, subject, paragraphs, limits.RESETS_PER_MAILBOX)


def _reset_link(request: HttpRequest, address: str) -> list[str]:
    user = User.objects.filter(email__iexact=address, is_active=True).first()
    if user is None:
        return []
    return [
        _("Hello, %(name)s. Open this link to choose a new password:") % {"name": user.username},
        shareable_url(request, recovery.reset_path(user)),
        _("It works once, for 2 hours. If you did not ask for it, ignore this e-mail."),
    ]


def _confirmation_links(request: HttpRequest, address: str) -> list[str]:
    """An address that was never confirmed may be mistyped, so it gets no reset link yet."""
    if User.objects.filter(email__iexact=address).exists():
        return []
    waiting = User.objects.filter(
        pending_email=address, email__endswith=PLACEHOLDER_EMAIL_SUFFIX, is_active=True
    )
    paragraphs = []
    for user in waiting.order_by("id")[:MAX_LINKS_PER_MAIL]:
        paragraphs += email_addresses.confirmation_paragraphs(request, user, address)
    return paragraphs and [*paragraphs, _("Then ask for a new password again.")]
