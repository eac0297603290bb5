"""Changing an account's e-mail address, and confirming the new one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from fliperama.services.accounts import email_addresses, limits, mail
from fliperama.services.accounts.models import User
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_users
from fliperama.services.accounts.pages.security import SAVED


class EmailForm(fields.PasswordConfirmedForm):
    email = fields.email_field()
    field_order = ["email"]


@for_users
def change(request: AccountRequest) -> HttpResponse:
    user = request.account
    form = EmailForm(request, user, initial={"email": user.pending_email or user.mailbox})
    fields.describe_email(form.fields["email"])
    if form.is_valid():
        limits.EMAIL_CHANGES_PER_USER.spend(user.pk)
        problem = _change(request, user, form.cleaned_data["email"].lower())
        if not problem:
            return redirect(SAVED)
        form.add_error("email", problem)
    return render(request, "account/change_email.html", {"form": form})


def confirm(request: HttpRequest, token: str) -> HttpResponse:
    """Confirming takes a POST, because mail scanners open links."""
    user = email_addresses.user_for_token(token)
    if user and request.method == "POST":
        if email_addresses.assign(user, user.pending_email):
            return render(request, "account/confirm_email.html", {"is_confirmed": True})
        user = None
    return render(request, "account/confirm_email.html", {"account": user})


def _change(request: AccountRequest, user: User, address: str) -> str:
    """Returns an error message, or an empty string on success."""
    if address and address != user.email:
        if mail.is_configured():
            is_sent = email_addresses.send_confirmation(request, user, address)
            return "" if is_sent else _("The e-mail could not be sent. Try again later.")
        if problem := email_addresses.availability_error(request, address, user):
            return problem
    return (
        ""
        if email_addresses.assign(user, address)
        else _("Another account has that e-mail address.")
    )
