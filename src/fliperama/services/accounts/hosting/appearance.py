"""The page on which an admin gives the arcade its own name, logo, colour and texts."""

from functools import partial
from io import BytesIO

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from PIL import Image, ImageOps, ImageStat

from fliperama import bus
from fliperama.bus import blobs, handles
from fliperama.contracts.hosting import BRANDING_TOPIC, Branding, BrandingChanged, GetBranding
from fliperama.contracts.moderation import ModerationAction
from fliperama.runtime import branding
from fliperama.services.accounts import avatars
from fliperama.services.accounts.hosting.colours import readable
from fliperama.services.accounts.models import HostingSettings
from fliperama.services.accounts.moderation import log
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_admins

USUAL_ACCENT = "#ff3ea5"
LOGO_PX = 512
DARK_LOGO_GREY = 80
MAX_TERMS_LENGTH = 50_000


class AppearanceForm(forms.Form):
    name = forms.CharField(label=_("The arcade's name"), max_length=40, required=False)
    logo = forms.FileField(
        label=_("Logo"),
        help_text=_("A PNG, JPEG, WebP or GIF of up to 5 MB."),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
    )
    removes_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    accent = forms.RegexField(
        r"^#[0-9a-fA-F]{6}$",
        label=_("Accent colour"),
        help_text=_("A colour that is too dark to read is made lighter."),
        required=False,
        widget=forms.ColorInput,
    )
    resets_accent = forms.BooleanField(label=_("Go back to the usual colour"), required=False)
    welcome = forms.CharField(
        label=_("Welcome text"),
        help_text=_("It shows on the home and login pages. The big screen has 120 characters."),
        max_length=300,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    terms = forms.CharField(
        label=_("Rules and privacy terms"),
        help_text=_("Plain text. Anyone can read it, by a link on every page."),
        max_length=MAX_TERMS_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 8}),
    )

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())

    def clean_accent(self) -> str:
        chosen = self.cleaned_data["accent"].lower()
        return "" if chosen in ("", USUAL_ACCENT) else readable(chosen)

    def clean_logo(self) -> bytes:
        if not (upload := self.cleaned_data["logo"]):
            return b""
        if upload.size > avatars.MAX_BYTES:
            raise ValidationError(_("Choose a picture of at most 5 MB."))
        logo = avatars.pixels_of(upload, LOGO_PX, ImageOps.contain)
        _backed_if_dark(logo).save(encoded := BytesIO(), "PNG")
        return encoded.getvalue()


def _backed_if_dark(logo: Image.Image) -> Image.Image:
    """A dark drawing with nothing behind it would be lost on the arcade's pages."""
    logo = logo.convert("RGBA")
    drawn = ImageStat.Stat(logo.convert("L"), mask=logo.getchannel("A"))
    if drawn.count[0] and drawn.mean[0] < DARK_LOGO_GREY:
        return Image.alpha_composite(Image.new("RGBA", logo.size, "white"), logo)
    return logo


@handles(GetBranding)
def get_branding(request: GetBranding) -> Branding:
    own = HostingSettings.current()
    return Branding(own.name or Branding().name, own.logo, own.accent, own.welcome, own.terms)


@for_admins
def edit(request: AccountRequest) -> HttpResponse:
    before = HostingSettings.current()
    shown = {name: getattr(before, name) for name in ("name", "welcome", "terms")}
    shown["accent"] = before.accent or USUAL_ACCENT
    form = AppearanceForm(fields.post_data(request), request.FILES or None, initial=shown)
    if not before.logo:
        del form.fields["removes_logo"]
    if not before.accent:
        del form.fields["resets_accent"]
    if not form.is_valid():
        return render(request, "hosting/appearance.html", {"form": form})
    chosen = form.cleaned_data
    if chosen.get("resets_accent"):
        chosen["accent"] = ""
    logo = "" if chosen.get("removes_logo") else before.logo
    logo = blobs.put(chosen["logo"]) if chosen["logo"] else logo
    with transaction.atomic():
        HostingSettings.change(logo=logo, **{name: chosen[name] for name in shown})
        log.record(ModerationAction.APPEARANCE_SET, request.actor.player_id)
        bus.push(BRANDING_TOPIC, BrandingChanged())
        if before.logo not in ("", logo):
            transaction.on_commit(partial(blobs.delete, before.logo))
    branding.mark_stale()  # The update may come after the next page is asked for.
    return redirect(f"{request.path}?saved")
