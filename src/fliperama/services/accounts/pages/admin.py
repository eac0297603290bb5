"""The admins' pages: the access policy, and each player's role, ban and password reset link."""

from uuid import UUID

from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from fliperama.contracts.accounts import Role
from fliperama.contracts.form_edits import with_edits
from fliperama.services.accounts import avatars, names, recovery, roles, totp
from fliperama.services.accounts.models import PLACEHOLDER_EMAIL_SUFFIX, AccessPolicy, Player
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_admins, shareable_url
from fliperama.services.accounts.pages.profile import ROLE_NAMES

PLAYERS_PER_PAGE = 25
ROLES_BY_VALUE = {str(role.value): role for role in Role}


class AccessPolicyForm(forms.Form):
    admits_guests = forms.BooleanField(
        label=_("Guests may play without an account"), required=False, initial=True
    )
    admits_signups = forms.BooleanField(
        label=_("Anyone may register"), required=False, initial=True
    )


@for_admins
def overview(request: AccountRequest) -> HttpResponse:
    form = AccessPolicyForm(
        fields.post_data(request), initial=_policy_values(AccessPolicy.current())
    )
    if form.is_valid():
        with transaction.atomic():
            roles.set_access_policy(
                **with_edits(_policy_values(AccessPolicy.locked()), form.cleaned_data, request.POST)
            )
        return redirect("/accounts/admin/?saved")
    query = request.GET.get("q", "").replace("\0", "").strip()[:254]
    found = Player.objects.select_related("user").filter(
        Q(user__name_key__contains=names.name_key(query))
        | (Q(user__email__icontains=query) & ~Q(user__email__endswith=PLACEHOLDER_EMAIL_SUFFIX))
        | Q(user__pending_email__icontains=query)
        | Q(user=None, merged_into=None, guest_name__icontains=query)
    )
    found = found.order_by(F("user__role").desc(nulls_last=True), "user__name_key", "guest_name")
    page = Paginator(found, PLAYERS_PER_PAGE).get_page(request.GET.get("page"))
    rows = [
        (player, ROLE_NAMES[player.role], avatars.url_of(avatars.chosen_by(player)))
        for player in page
    ]
    context = {"form": form, "query": query, "page": page, "rows": rows}
    return render(request, "account/admin.html", context)


@for_admins
def manage(request: AccountRequest, player_id: UUID) -> HttpResponse:
    player = get_object_or_404(Player.objects.select_related("user"), id=player_id)
    context = {
        "player": player,
        "roles": [(role.value, name) for role, name in ROLE_NAMES.items()],
        "has_totp": player.user and totp.is_on(player.user),
        "avatar_url": avatars.url_of(avatars.chosen_by(player)),
        "has_upload": avatars.chosen_by(player) not in avatars.BUILT_IN,
    }
    if request.POST.get("action") == "reset" and player.user:
        context["reset_link"] = shareable_url(request, recovery.reset_path(player.user))
    elif request.method == "POST":
        try:
            _apply_action(request, player)
        except ValidationError as error:
            context["problem"] = error.messages[0]
        else:
            is_self = player == request.player  # They may have just lost access to this page.
            return redirect("/accounts/profile/?saved" if is_self else f"{request.path}?saved")
    return render(request, "account/admin_player.html", context)


def _policy_values(policy: AccessPolicy) -> dict[str, bool]:
    return forms.model_to_dict(policy, AccessPolicyForm.base_fields)


def _apply_action(request: AccountRequest, player: Player) -> None:
    action, user = request.POST.get("action"), player.user
    if action in ("ban", "lift_ban"):
        roles.set_ban(player, action == "ban", request.player.id)
    elif action == "remove_picture":
        avatars.change(player, "")
    elif user and action == "totp_off":
        totp.turn_off(user)
    elif user and action == "role" and request.POST.get("role") in ROLES_BY_VALUE:
        roles.set_role(user, ROLES_BY_VALUE[request.POST["role"]])
    else:
        raise BadRequest
