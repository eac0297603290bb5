"""Answers other services' questions about players."""

from uuid import UUID

from fliperama.bus import handles
from fliperama.contracts.accounts import FindPlayer, IsLoggedIn, ListAdmins
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import names
from fliperama.services.accounts.models import Player


@handles(FindPlayer)
def find_player(request: FindPlayer) -> UUID:
    key = names.name_key(request.name)
    guests = Player.objects.filter(user=None, guest_name__iexact=key).order_by("-created_at")
    player = Player.objects.filter(user__name_key=key).first() or guests.first()
    if player is None:
        raise Refusal(Reason.NO_SUCH_PLAYER)
    return player.id


@handles(ListAdmins)
def list_admins(request: ListAdmins) -> list[UUID]:
    return []


@handles(IsLoggedIn)
def is_logged_in(request: IsLoggedIn) -> bool:
    return True
