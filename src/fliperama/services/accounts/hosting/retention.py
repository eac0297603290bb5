"""How long chat, replays and idle guests are kept. Until an admin chooses, it is for good."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta

from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from fliperama import bus
from fliperama.contracts.hosting import ExpireChat, ExpireReplays
from fliperama.contracts.moderation import ModerationAction
from fliperama.runtime.periodic_jobs import every
from fliperama.services.accounts import players
from fliperama.services.accounts.models import HostingSettings
from fliperama.services.accounts.moderation import log
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_admins

MAX_DAYS = 36_500
MAX_RUN_S = 5
"""For each kind. What is left goes in the next run."""

EXPIRIES: dict[str, Callable[[datetime, bool], int]] = {
    "chat_days": lambda before, only_counts: bus.ask(ExpireChat(before, only_counts)),
    "replay_days": lambda before, only_counts: bus.ask(ExpireReplays(before, only_counts)),
    "guest_days": players.expire_guests,
}
COUNTED = {"chat_days": _("Chat messages"), "replay_days": _("Replays"), "guest_days": _("Guests")}


class RetentionForm(forms.Form):
    chat_days = forms.IntegerField(
        label=_("Days to keep chat"),
        help_text=_("Private messages too. A reported message waits for an admin."),
        min_value=1,
        max_value=MAX_DAYS,
        required=False,
    )
    replay_days = forms.IntegerField(
        label=_("Days to keep replays"),
        help_text=_("Results and reports stay, and so do the replays of personal bests."),
        min_value=1,
        max_value=MAX_DAYS,
        required=False,
    )
    guest_days = forms.IntegerField(
        label=_("Days to keep an idle guest"),
        help_text=_("They go with their history. Those who own songs or are banned stay."),
        min_value=1,
        max_value=MAX_DAYS,
        required=False,
    )


@for_admins
def edit(request: AccountRequest) -> HttpResponse:
    """A choice is stored only from the page that has shown what it would delete."""
    stored = HostingSettings.current()
    shown = {name: getattr(stored, name) for name in EXPIRIES}
    form = RetentionForm(fields.post_data(request), initial=shown)
    if not form.is_valid():
        return render(request, "hosting/retention.html", {"form": form})
    chosen = {name: days for name, days in form.cleaned_data.items() if days}
    if chosen and "confirmed" not in request.POST:
        counts = [(COUNTED[n], days, EXPIRIES[n](_ago(days), True)) for n, days in chosen.items()]
        return render(request, "hosting/retention.html", {"form": form, "counts": counts})
    with transaction.atomic():
        HostingSettings.change(**form.cleaned_data)
        log.record(ModerationAction.RETENTION_SET, request.actor.player_id)
    return redirect(f"{request.path}?saved")


@every(seconds=300)
def delete_old_data() -> None:
    stored = HostingSettings.current()
    for name, expire in EXPIRIES.items():
        if days := getattr(stored, name):
            until = time.monotonic() + MAX_RUN_S
            while expire(_ago(days), False) and time.monotonic() < until:
                pass


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)
