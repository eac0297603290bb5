"""The one-time link that makes the first admin."""

from allauth.account.utils import perform_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from fliperama.contracts.accounts import Role
from fliperama.services.accounts import email_addresses, identity, mail, recovery, roles
from fliperama.services.accounts.models import Door, User
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.admin import AccessPolicyForm


class FirstAdminForm(AccessPolicyForm):
    name = fields.name_field()
    email = fields.email_field()
    new_password = fields.new_password_field()
    field_order = ["name", "email", "new_password"]

    def __init__(self, posted: QueryDict | None) -> None:
        super().__init__(posted)
        self.fields["email"].required = mail.is_set_up()

    def clean_name(self) -> str:
        return fields.free_name(self.cleaned_data["name"])

    def clean_email(self) -> str:
        """Whoever holds the setup link runs the arcade, so their address needs no confirming."""
        return fields.free_email(self.cleaned_data["email"] or email_addresses.placeholder())


def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    """Someone who is logged in becomes the admin. Anyone else registers here."""
    if not recovery.opens_setup(Door.current(), token):
        return _spent(request)
    known = request.user if isinstance(request.user, User) else None
    form = (AccessPolicyForm if known else FirstAdminForm)(fields.posted(request))
    if not form.is_valid():
        return render(request, "account/setup.html", {"form": form, "known": known})
    answers = form.cleaned_data
    user = known or User(username=answers["name"], email=answers["email"])
    if not known:
        user.set_password(answers["new_password"])
    with transaction.atomic():
        if not recovery.opens_setup(Door.locked(), token):
            return _spent(request)
        user.role = Role.ADMIN
        user.save()
        Door.objects.update(setup_hash="")
        if not known:
            identity.keep_the_guests_history(request, user)
        roles.set_door(answers["admits_guests"], answers["admits_signups"])
    if known:
        return redirect("admin")
    response: HttpResponse = perform_login(request, user, redirect_url="/accounts/admin/")
    return response


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "account/setup_spent.html", status=404)
