"""A forgotten password: the e-mail with a link, and Django's page behind that link."""

import logging
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.mail import send_mail
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from fliperama.services.accounts import limits, logins, rescue, tokens
from fliperama.services.accounts.models import Login, User
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.access import link_to

logger = logging.getLogger(__name__)


class AskForm(forms.Form):
    email = fields.email_field()


class ChooseForm(forms.Form):
    new_password = fields.new_password_field()

    def __init__(self, user: User, **options: Any) -> None:
        super().__init__(**options)
        self.user = user

    def save(self) -> User:
        self.user.set_password(self.cleaned_data["new_password"])
        with transaction.atomic():
            self.user.save(update_fields=["password"])
            logins.end(Login.objects.filter(player__user=self.user))
            tokens.revoke(self.user.tokens.all())
        return self.user


choose = PasswordResetConfirmView.as_view(
    form_class=ChooseForm,
    template_name="account/reset_choose.html",
    success_url="/accounts/login/?reset",
)


def ask(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_HOST:
        return render(request, "account/reset_no_mail.html")
    form = AskForm(fields.posted(request))
    if form.is_valid():
        limits.RESETS_AN_ADDRESS.spend(request.META["REMOTE_ADDR"])
        user = User.objects.filter(email__iexact=form.cleaned_data["email"], is_active=True).first()
        try:
            if user and limits.RESETS_A_MAILBOX.allows(user.pk):
                _send_link(request, user)
        except OSError as error:
            logger.warning("The mail server at %s took no e-mail: %s", settings.EMAIL_HOST, error)
            form.add_error(None, _("The e-mail could not be sent. Ask an admin for a reset link."))
        else:
            return render(request, "account/reset_sent.html")
    return render(request, "account/reset_ask.html", {"form": form})


def _send_link(request: HttpRequest, user: User) -> None:
    paragraphs = [
        _("Hello, %(name)s. Open this link to choose a new password:") % {"name": user.username},
        link_to(request, rescue.reset_path(user)),
        _("It works once, for 2 hours. If you did not ask for it, ignore this e-mail."),
    ]
    try:
        send_mail(_("Your Fliperama password"), "\n\n".join(paragraphs) + "\n", None, [user.email])
    except OSError:
        limits.RESETS_A_MAILBOX.refund(user.pk)
        raise
