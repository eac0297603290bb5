"""The one-time link that makes the first admin."""

from allauth.account.utils import perform_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from fliperama.contracts.access import AccessRules
from fliperama.contracts.accounts import Role
from fliperama.services.accounts import email_addresses, mail, recovery, sessions
from fliperama.services.accounts.access import policy
from fliperama.services.accounts.models import AccessPolicy, User
from fliperama.services.accounts.pages import fields, new_password
from fliperama.services.accounts.pages.admin import AdmissionForm


class FirstAdminForm(AdmissionForm):
    name = fields.name_field()
    email = fields.email_field()

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(fields.post_data(request))
        self.fields["new_password"] = new_password.field_for(request)
        self.order_fields(["name", "email", "new_password"])
        self.fields["email"].required = mail.is_configured()

    def clean_name(self) -> str:
        return fields.clean_unused_name(self.cleaned_data["name"])

    def clean_email(self) -> str:
        """Whoever holds the setup link runs the arcade, so their address needs no confirming."""
        return fields.clean_unused_email(
            self.cleaned_data["email"] or email_addresses.placeholder()
        )


def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    """Someone who is logged in becomes the admin. Anyone else registers here."""
    if not recovery.is_valid_setup_token(AccessPolicy.current(), token):
        return _invalid_link(request)
    current_user = request.user if isinstance(request.user, User) else None
    form = AdmissionForm(fields.post_data(request)) if current_user else FirstAdminForm(request)
    if not form.is_valid():
        return render(request, "account/setup.html", {"form": form, "current_user": current_user})
    cleaned = form.cleaned_data
    user = current_user or User(username=cleaned["name"], email=cleaned["email"])
    if not current_user:
        user.set_password(cleaned["new_password"])
    with transaction.atomic():
        if not recovery.is_valid_setup_token(AccessPolicy.locked(), token):
            return _invalid_link(request)
        user.role = Role.ADMIN
        user.save()
        AccessPolicy.objects.update(setup_hash="")
        if not current_user:
            sessions.attach_guest_to_user(request, user)
        policy.store(
            AccessRules(cleaned["admits_guests"], cleaned["admits_signups"], trusts_network=False)
        )
    if current_user:
        return redirect("admin_status")
    request.has_signed_on = True  # type: ignore[attr-defined]  # The link is the host's own way in.
    response: HttpResponse = perform_login(request, user, redirect_url="/accounts/admin/status/")
    return response


def _invalid_link(request: HttpRequest) -> HttpResponse:
    return render(request, "account/setup_invalid.html", status=404)
