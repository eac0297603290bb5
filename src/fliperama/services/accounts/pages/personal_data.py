"""The pages on which a player downloads their data or deletes their account."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.chat import ExportChatData
from fliperama.contracts.lobby import ExportLobbyData
from fliperama.contracts.songs import ExportSongData
from fliperama.contracts.stats import ExportStatsData
from fliperama.contracts.tournaments.queries import ExportTournamentData
from fliperama.services.accounts import avatars, limits, merging, players, totp
from fliperama.services.accounts.groups import queries
from fliperama.services.accounts.models import Player, SignOnIdentity
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_players

PLAYER_FIELDS = ("author", "guest", "host", "other", "player", "recipient", "sender")
"""The export adds a `<field>_name` beside each `<field>_id`."""


@for_players
@require_POST
def download(request: AccountRequest) -> HttpResponse:
    limits.EXPORTS_PER_PLAYER.spend(request.player.id)
    data = {
        "account": _account_of(request.player),
        "stats": bus.ask(ExportStatsData(request.actor)),
        "lobby": bus.ask(ExportLobbyData(request.actor)),
        "tournaments": bus.ask(ExportTournamentData(request.actor)),
        "chat": bus.ask(ExportChatData(request.actor)),
        "songs": bus.ask(ExportSongData(request.actor)),
    }
    _add_names(data)
    return JsonResponse(
        data,
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": 'attachment; filename="fliperama-data.json"'},
    )


@for_players
def delete(request: AccountRequest) -> HttpResponse:
    user = request.player.user
    form = (
        fields.PasswordConfirmedForm(request, user)
        if user
        else forms.Form(fields.post_data(request))
    )
    if form.is_valid():
        try:
            players.delete(request.player)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            merging.log_out(request)
            return redirect("deleted")
    return render(request, "account/delete.html", {"form": form})


def _add_names(data: object) -> None:
    mentions = [
        (row, field, UUID(str(player_id)))
        for row in _rows_in(data)
        for field in PLAYER_FIELDS
        if (player_id := row.get(f"{field}_id"))
    ]
    known = Player.objects.select_related("user").in_bulk({who for _row, _field, who in mentions})
    for row, field, who in mentions:
        row[f"{field}_name"] = known[who].name if who in known else _("Deleted player")


def _rows_in(data: object) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict):
        yield data
        data = list(data.values())
    if isinstance(data, list | tuple):
        for item in data:
            yield from _rows_in(item)


def _account_of(player: Player) -> dict[str, Any]:
    avatar, user = avatars.chosen_by(player), player.user
    if avatar not in avatars.BUILT_IN:
        avatar = f"data:image/webp;base64,{b64encode(blobs.get(avatar)).decode()}"
    return {
        "id": player.id,
        "name": player.unique_name,
        "display_name": player.display_name or None,
        "groups": queries.export(player),
        "silenced_until": player.silenced_until,
        "email": (user.mailbox or None) if user else None,
        "pending_email": (user.pending_email or None) if user else None,
        "role": player.role.name.lower(),
        "avatar": avatar,
        "totp": bool(user and totp.is_on(user)),
        "created_at": player.created_at,
        "seen_at": player.seen_at,
        "logins": list(player.logins.values("address", "device", "started_at", "seen_at")),
        "is_bot": bool(user and user.is_bot),
        "sign_ons": list(SignOnIdentity.objects.filter(user=user).values("issuer", "subject")),
        "extensions": user.extensions.split() if user else [],
        "tokens": list(user.tokens.values("name", "created_at", "used_at")) if user else [],
    }
