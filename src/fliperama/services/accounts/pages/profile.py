"""The profile page, where a player changes their name and avatar."""

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from fliperama.contracts.accounts import MAX_NAME_LENGTH, ChooseName, Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.name_problems import NAME_PROBLEMS
from fliperama.services.accounts import avatars, display_names, limits
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_players, for_users

ROLE_NAMES = {
    Role.SPECTATOR: _("Spectator"),
    Role.PLAYER: _("Player"),
    Role.GM: _("GM"),
    Role.ADMIN: _("Administrator"),
}
SAVED = "/accounts/profile/?saved"


class NameForm(forms.Form):
    name = fields.name_field()
    name.label = _("Login name")
    name.help_text = _("Up to 24 characters, in any script. Nobody else can have it.")


class DisplayNameForm(forms.Form):
    display_name = forms.CharField(
        label=_("What should we call you?"),
        help_text=_("Everyone sees this. It may be another player's name too."),
        max_length=MAX_NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"autocomplete": "nickname", "dir": "auto"}),
    )


class UploadForm(forms.Form):
    picture = forms.FileField(
        label=_("Your own picture"),
        help_text=_("PNG, JPEG, WebP or GIF, up to 5 MB. It is cut to a square."),
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
    )

    def clean_picture(self) -> str:
        picture = self.cleaned_data["picture"]
        if picture.size > avatars.MAX_BYTES:
            raise ValidationError(_("That file is over 5 MB. Choose a smaller one."))
        return avatars.store(picture)


@for_players
def profile(request: AccountRequest) -> HttpResponse:
    return _page(request)


@for_players
@require_POST
def choose_name(request: AccountRequest) -> HttpResponse:
    form = DisplayNameForm(request.POST)
    if form.is_valid():
        try:
            display_names.choose_name(ChooseName(request.actor, form.cleaned_data["display_name"]))
            return redirect(SAVED)
        except Refusal as refusal:
            if refusal.reason not in NAME_PROBLEMS:
                raise
            form.add_error("display_name", _(NAME_PROBLEMS[refusal.reason]))
    return _page(request, display_name_form=form)


@for_users
@require_POST
@transaction.atomic
def rename(request: AccountRequest) -> HttpResponse:
    form, user = NameForm(request.POST), request.account
    is_staff = request.actor.role >= Role.GM
    if form.is_valid():
        try:
            name = fields.clean_unused_name(form.cleaned_data["name"], user)
            if request.player.is_name_held:
                raise Refusal(Reason.NAME_HELD)
            if not is_staff and name != user.username:
                display_names.check_words(name)
            user.username = name
        except ValidationError as error:
            form.add_error("name", error)
        except Refusal as refusal:
            form.add_error("name", _(NAME_PROBLEMS[refusal.reason]))
        else:
            limits.RENAMES_PER_PLAYER.spend(request.player.id)
            user.save(update_fields=["username", "name_key"])
            if not request.player.display_name:  # The new name is the one that is shown.
                display_names.assign(request.player, "", is_approved=is_staff)
            return redirect(SAVED)
    return _page(request, name_form=form)


@for_players
@require_POST
def choose_avatar(request: AccountRequest) -> HttpResponse:
    if (name := request.POST.get("avatar")) not in avatars.BUILT_IN:
        return redirect("profile")
    avatars.change(request.player, str(name))
    return redirect(SAVED)


@for_users
@require_POST
def upload_avatar(request: AccountRequest) -> HttpResponse:
    limits.AVATAR_UPLOADS_PER_PLAYER.spend(request.player.id)
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        return _page(request, upload_form=form)
    avatars.change(request.player, form.cleaned_data["picture"])
    return redirect(SAVED)


def _page(request: AccountRequest, **bound: forms.Form) -> HttpResponse:
    player = request.player
    context = {
        "player": player,
        "role": ROLE_NAMES[player.role],
        "chosen": avatars.chosen_by(player),
        "avatar_url": avatars.url_of(avatars.chosen_by(player)),
        "built_in": [
            (name, label, avatars.url_of(name)) for name, label in avatars.BUILT_IN.items()
        ],
        "name_form": NameForm(initial={"name": player.user and player.user.username}),
        "display_name_form": DisplayNameForm(initial={"display_name": player.display_name}),
        "upload_form": UploadForm(),
    }
    return render(request, "account/profile.html", context | bound)
