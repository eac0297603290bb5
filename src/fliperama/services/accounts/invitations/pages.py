"""The page on which staff make invitation links, and the one that such a link opens."""

from contextlib import suppress
from uuid import UUID

import segno
from django import forms
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _

from fliperama.contracts.accounts import MAX_NAME_LENGTH, Actor, Role
from fliperama.contracts.invitation_links import (
    ListInvitationLinks,
    MakeInvitationLink,
    WithdrawInvitationLink,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.name_problems import NAME_PROBLEMS
from fliperama.services.accounts.groups import cards, queries
from fliperama.services.accounts.invitations import accepting, links
from fliperama.services.accounts.models import Player, SignOnProvider, User
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_gms, shareable_url
from fliperama.services.accounts.pages.profile import ROLE_NAMES

LIFETIMES = {1: _("An hour"), 24: _("A day"), 7 * 24: _("A week"), 30 * 24: _("30 days")}


class LinkForm(forms.Form):
    def __init__(self, request: HttpRequest, actor: Actor) -> None:
        super().__init__(fields.post_data(request), initial={"group": request.GET.get("group")})
        groups = queries.managed_by(actor).filter(archived_at=None).order_by("name")
        is_admin = actor.role is Role.ADMIN
        self.fields["group"] = forms.TypedChoiceField(
            label=_("Group"),
            choices=[("", _("None"))] * is_admin + [(group.id, group.name) for group in groups],
            coerce=UUID,
            empty_value=None,
            required=not is_admin,
        )
        if is_admin:
            self.fields["role"] = forms.TypedChoiceField(
                label=_("Role"),
                help_text=_("A link that makes a GM or an admin works only once."),
                choices=[(role.value, name) for role, name in ROLE_NAMES.items()],
                coerce=lambda value: Role(int(value)),
                initial=Role.PLAYER.value,
            )
        self.fields["hours"] = forms.TypedChoiceField(
            label=_("Works for"), choices=LIFETIMES, coerce=int, initial=7 * 24
        )


@for_gms
def manage(request: AccountRequest) -> HttpResponse:
    actor = request.actor
    if withdrawn := request.POST.get("withdraw"):
        with suppress(ValueError, Refusal):  # It has gone already.
            links.withdraw(WithdrawInvitationLink(actor, UUID(withdrawn)))
        return redirect("invitations")
    form, context = LinkForm(request, actor), {}
    if form.is_valid():
        chosen = form.cleaned_data
        role = chosen.get("role", Role.PLAYER)
        made = links.make(MakeInvitationLink(actor, chosen["hours"], role, chosen["group"]))
        url = shareable_url(request, made.path)
        qr_code = segno.make_qr(url).svg_inline(omitsize=True, border=2, light="#fff")
        context = {"url": url, "qr_code": mark_safe(qr_code)}
    rows = [(link, ROLE_NAMES[link.role]) for link in links.list_links(ListInvitationLinks(actor))]
    return render(request, "invitations/manage.html", {"form": form, "rows": rows, **context})


def accept(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link changes nothing, since chat apps open links to make previews."""
    if getattr(request, "ban", None):
        raise Refusal(Reason.BANNED)
    # The session also knows a guest who has been shut out since guests were turned off.
    login_id = request.session.get("login_id", "")
    logged_in = Player.objects.filter(logins__id=login_id)
    link, player, problem = links.find(secret), logged_in.select_related("user").first(), ""
    has_account = player is not None and player.user is not None
    if not (has_account and getattr(request, "actor", None)) and (
        has_account or SignOnProvider.current().is_only
    ):
        return redirect_to_login(request.path)
    if not accepting.would_change(link, player):
        return redirect("/")
    typed = request.POST.get("display_name", player.display_name if player else "")
    if request.method == "POST":
        try:
            user = accepting.accept(link, player, typed, login_id)
            return _welcome(request, user, is_new=not has_account)
        except Refusal as refusal:
            if refusal.reason not in NAME_PROBLEMS:
                raise
            problem = str(_(NAME_PROBLEMS[refusal.reason]))
    context = {
        "group": link.group,
        "role": "" if link.role == Role.PLAYER else ROLE_NAMES[Role(link.role)],
        "player": player,
        "asks_name": not (has_account or (player and player.is_name_held)),
        "typed": typed,
        "max_length": MAX_NAME_LENGTH,
        "problem": problem,
    }
    return render(request, "invitations/accept.html", context, status=400 if problem else 200)


def _welcome(request: HttpRequest, user: User, is_new: bool) -> HttpResponse:
    """A new player gets a card to come back with. Cards are not for staff, who need a password."""
    if is_new:
        auth.login(request, user, backend=settings.AUTHENTICATION_BACKENDS[0])
    if user.role >= Role.GM and not user.has_usable_password():
        return redirect("change_password")
    if not is_new:
        return redirect("/")
    player = Player.objects.get(user=user)
    actor = player.as_actor(request.session["login_id"])  # The request began without this login.
    card = {"name": player.name, "code": cards.issue(player), "actor": actor}
    request.is_shut_out = False  # type: ignore[attr-defined]
    return render(request, "invitations/welcome.html", card)
