"""What uploaders and admins do to songs, and the quotas that admins set."""

import re
from collections.abc import Callable
from typing import Any

import msgspec
from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.form_edits import with_edits
from fliperama.contracts.messages import Reason, Refusal, Request
from fliperama.contracts.songs import (
    MAX_QUOTA,
    MB,
    ChangeSong,
    GetLibraryUsage,
    GetSong,
    PublishSong,
    Quotas,
    RemoveSong,
    SetQuotas,
    TimingCorrection,
    UploadPolicy,
)
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.fields import number_between
from fliperama.web.htmx_redirect import redirect_page

MAX_AT_ONCE = 1_000
NUMBER = re.compile(r"[0-9]{1,9}")


class QuotaForm(forms.Form):
    uploaders = forms.TypedChoiceField(
        label=_("Who may upload"),
        coerce=int,
        choices=[
            (UploadPolicy.EVERYONE.value, _("Everyone, guests too")),
            (
                UploadPolicy.REGISTERED_AND_LOCAL.value,
                _("Registered players, and guests at the host's computer"),
            ),
            (UploadPolicy.REGISTERED.value, _("Registered players")),
            (UploadPolicy.GMS.value, _("GMs and admins")),
            (UploadPolicy.ADMINS.value, _("Admins only")),
        ],
    )
    songs_per_player = number_between(0, MAX_QUOTA, label=_("Songs for each player"))
    mb_per_player = number_between(0, MAX_QUOTA, label=_("Megabytes for each player"))
    mb_in_all = number_between(0, MAX_QUOTA, label=_("Megabytes for the whole library"))


@require_POST
def change(request: WebRequest, song_id: int) -> HttpResponse:
    form = request.POST
    try:
        correction = TimingCorrection(
            offset_ms=int(form.get("offset_ms") or 0),
            bpm=float(bpm) if (bpm := form.get("bpm")) else None,
            taps_ms=tuple(map(int, form.get("taps_ms", "").split())),
        )
    except ValueError:
        raise Refusal(Reason.BAD_TUNING) from None
    if correction.bpm is not None and not 0 < correction.bpm < 1e6:  # JSON has no NaN or infinity.
        raise Refusal(Reason.BAD_TUNING)
    detail = bus.ask(GetSong(admit(request), song_id))
    stored = {"title": detail.song.title, "artist": detail.song.artist, "offset": detail.offset_ms}
    typed = {name: form.get(name, "") for name in ("title", "artist")}
    edited: dict[str, Any] = with_edits(stored, {**typed, "offset": correction.offset_ms}, form)
    names = edited["title"], edited["artist"]
    correction = msgspec.structs.replace(correction, offset_ms=edited["offset"])
    job_id = bus.ask(ChangeSong(admit(request), song_id, *names, correction))
    page, key = ("upload", job_id) if job_id else ("song", song_id)
    return redirect_page(
        request, reverse(page, args=[key], query=request.GET)
    )  # It names the open chart.


@require_POST
def publish(request: WebRequest, song_id: int) -> HttpResponse:
    bus.ask(PublishSong(admit(request), song_id, request.POST.get("is_published") == "1"))
    return redirect_page(request, reverse("song", args=[song_id]))


@require_POST
def remove(request: WebRequest, song_id: int) -> HttpResponse:
    bus.ask(RemoveSong(admit(request), song_id))
    return redirect_page(request, reverse("songs"))


@require_POST
def publish_several(request: WebRequest) -> HttpResponse:
    return _for_each(request, lambda actor, song_id: PublishSong(actor, song_id, True))


@require_POST
def remove_several(request: WebRequest) -> HttpResponse:
    return _for_each(request, RemoveSong)


@require_http_methods(["GET", "HEAD", "POST"])
def quotas(request: WebRequest) -> HttpResponse:
    if request.actor is None:
        raise Refusal(Reason.NOT_ALLOWED)
    usage = bus.ask(GetLibraryUsage(request.actor))
    form = QuotaForm(request.POST or None, initial=msgspec.to_builtins(usage.quotas))
    if form.is_valid():
        submitted = msgspec.convert(form.cleaned_data, Quotas)
        bus.ask(SetQuotas(request.actor, with_edits(usage.quotas, submitted, request.POST)))
        return redirect(f"{request.path}?saved")
    context = {"form": form, "songs": usage.songs, "mb": round(usage.size / MB)}
    return render(request, "songs/quotas.html", context, status=400 if form.errors else 200)


def _for_each(
    request: WebRequest, make_request: Callable[[Actor, int], Request[None]]
) -> HttpResponse:
    """A song that has gone meanwhile does not hold up the others."""
    actor, numbers = admit(request), " ".join(request.POST.getlist("songs")).split()
    if not 0 < len(numbers) <= MAX_AT_ONCE or not all(map(NUMBER.fullmatch, numbers)):
        raise Refusal(Reason.NO_SONGS_CHOSEN)
    for number in numbers:
        try:
            bus.ask(make_request(actor, int(number)))
        except Refusal as refusal:
            if refusal.reason is not Reason.NO_SUCH_MATERIAL:
                raise
    return redirect_page(request, reverse("songs"))
