"""Answers other services' questions about players."""

from uuid import UUID

from fliperama.bus import handles
from fliperama.contracts.accounts import FindPlayer, IsLoggedIn, ListAdmins, LookUpNames
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import logins, names
from fliperama.services.accounts.models import Player, User


@handles(LookUpNames)
def look_up_names(request: LookUpNames) -> dict[UUID, str]:
    players = Player.objects.select_related("user").filter(id__in=request.player_ids)
    return {player.id: player.name for player in players}


@handles(FindPlayer)
def find_player(request: FindPlayer) -> UUID:
    key = names.name_key(request.name)
    guests = Player.objects.filter(user=None, guest_name__iexact=key)
    player = Player.objects.filter(user__name_key=key).first() or guests.first()
    if player is None:
        raise Refusal(Reason.NO_SUCH_PLAYER)
    return player.id


@handles(ListAdmins)
def list_admins(request: ListAdmins) -> list[UUID]:
    return list(Player.objects.filter(user__in=User.objects.admins()).values_list("id", flat=True))


@handles(IsLoggedIn)
def is_logged_in(request: IsLoggedIn) -> bool:
    login = logins.alive().filter(id=request.login_id).first()
    return login is not None and logins.is_admitted(login)
