"""The admins' pages: the access policy, the list of players, and each player's account."""

from uuid import UUID

from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from msgspec.structs import asdict

from fliperama.contracts import access
from fliperama.contracts.accounts import Role
from fliperama.contracts.form_edits import with_edits
from fliperama.services.accounts import avatars, roles, totp
from fliperama.services.accounts.access import administration, policy
from fliperama.services.accounts.models import AccessPolicy, Player, User
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_admins, shareable_url
from fliperama.services.accounts.pages.profile import ROLE_NAMES, NameForm

ROLES_BY_VALUE = {str(role.value): role for role in Role}
ROLE_CHOICES = [(role.value, name) for role, name in ROLE_NAMES.items()]


class AdmissionForm(forms.Form):
    admits_guests = forms.BooleanField(
        label=_("Guests may play without an account"), required=False, initial=True
    )
    admits_signups = forms.BooleanField(
        label=_("Anyone may register"), required=False, initial=True
    )


class AccessPolicyForm(AdmissionForm):
    trusts_network = forms.BooleanField(
        label=_("I trust this network: people may choose their own passwords without HTTPS"),
        required=False,
    )


class LoginNameForm(NameForm):
    owner: User | None = None

    def clean_name(self) -> str:
        return fields.clean_unused_name(self.cleaned_data["name"], self.owner)


class NewAccountForm(LoginNameForm):
    role = forms.TypedChoiceField(
        label=_("Role"), choices=ROLE_CHOICES, coerce=int, initial=Role.PLAYER.value
    )


@for_admins
def overview(request: AccountRequest) -> HttpResponse:
    shown = asdict(policy.rules_of(AccessPolicy.current()))
    form = AccessPolicyForm(fields.post_data(request), initial=shown)
    if form.is_valid():
        with transaction.atomic():
            stored = asdict(policy.rules_of(AccessPolicy.locked()))
            edited = with_edits(stored, form.cleaned_data, request.POST)
            policy.change_rules(access.ChangeAccessRules(request.actor, **edited))
        return redirect("/accounts/admin/?saved")
    query = request.GET.get("q", "").replace("\0", "").strip()[:254]
    page = administration.search(query, request.GET.get("page"))
    rows = [
        (player, ROLE_NAMES[player.role], avatars.url_of(avatars.chosen_by(player)))
        for player in page
    ]
    context = {"form": form, "query": query, "page": page, "rows": rows}
    return render(request, "account/admin.html", context)


@for_admins
def add(request: AccountRequest) -> HttpResponse:
    form = NewAccountForm(fields.post_data(request))
    if not form.is_valid():
        return render(request, "account/admin_add.html", {"form": form})
    name, role = form.cleaned_data["name"], Role(form.cleaned_data["role"])
    made = administration.add(access.AddAccount(request.actor, name, role))
    context = {"added": made.account, "reset_link": shareable_url(request, made.reset_path)}
    return render(request, "account/admin_add.html", context)


@for_admins
def manage(request: AccountRequest, player_id: UUID) -> HttpResponse:
    players = Player.objects.select_related("user")
    player = get_object_or_404(players, id=player_id, merged_into=None)
    user, action = player.user, request.POST.get("action")
    form = LoginNameForm(
        request.POST if action == "rename" else None, initial={"name": user and user.username}
    )
    form.owner = user
    context = {
        "player": player,
        "form": form,
        "roles": ROLE_CHOICES,
        "has_totp": user and totp.is_on(user),
        "avatar_url": avatars.url_of(avatars.chosen_by(player)),
        "has_upload": avatars.chosen_by(player) not in avatars.BUILT_IN,
    }
    if action == "reset":
        path = administration.make_reset_link(access.MakeResetLink(request.actor, player.id))
        context["reset_link"] = shareable_url(request, path)
    elif action == "delete":
        administration.delete(access.DeleteAccount(request.actor, player.id))
        return redirect("/accounts/admin/?saved")
    elif request.method == "POST" and not form.errors:
        try:
            _apply_action(request, player, form)
        except ValidationError as error:
            context["problem"] = error.messages[0]
        else:
            is_self = player == request.player  # They may have just lost access to this page.
            return redirect("/accounts/profile/?saved" if is_self else f"{request.path}?saved")
    return render(request, "account/admin_player.html", context)


def _apply_action(request: AccountRequest, player: Player, form: LoginNameForm) -> None:
    action, actor = request.POST.get("action"), request.actor
    if action in ("ban", "lift_ban"):
        roles.set_ban(player, action == "ban", actor.player_id)
    elif action == "rename":
        administration.rename(access.RenameAccount(actor, player.id, form.cleaned_data["name"]))
    elif action == "remove_picture":
        administration.remove_picture(access.RemovePicture(actor, player.id))
    elif action == "totp_off":
        administration.turn_off_totp(access.TurnOffTotp(actor, player.id))
    elif action == "role" and request.POST.get("role") in ROLES_BY_VALUE:
        role = ROLES_BY_VALUE[request.POST["role"]]
        administration.set_role(access.SetRole(actor, player.id, role))
    else:
        raise BadRequest
