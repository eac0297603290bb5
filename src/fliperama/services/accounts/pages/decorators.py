"""View decorators that require a player, a registered user, a GM or an admin."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from fliperama.contracts.accounts import Actor, Role
from fliperama.services.accounts.models import Player, User

View = Callable[..., HttpResponseBase]


class AccountRequest(HttpRequest):
    """A request that one of the decorators below has let through."""

    actor: Actor
    player: Player
    account: User
    """Not set for a guest."""
    is_exposed: bool
    has_signed_on: bool
    """Set once the single sign-on's provider has vouched for the visitor."""


def for_players(view: View) -> View:
    """Admits guests as well as registered players."""
    return _guarded(view, admits_guests=True, role=Role.SPECTATOR)


def for_users(view: View) -> View:
    return _guarded(view, admits_guests=False, role=Role.SPECTATOR)


def for_gms(view: View) -> View:
    return _guarded(view, admits_guests=True, role=Role.GM)


def for_admins(view: View) -> View:
    return _guarded(view, admits_guests=True, role=Role.ADMIN)


def shareable_url(request: HttpRequest, path: str) -> str:
    """An absolute URL that works on other people's devices too."""
    return (
        f"{settings.SHARED_URL}{path}" if settings.SHARED_URL else request.build_absolute_uri(path)
    )


def _guarded(view: View, admits_guests: bool, role: Role) -> View:
    @wraps(view)
    def guard(request: AccountRequest, **arguments: Any) -> HttpResponseBase:
        players = Player.objects.select_related("user")
        player = players.filter(id=request.actor.player_id).first() if request.actor else None
        if player is None or not (player.user or admits_guests):
            return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
        request.actor.require(role)
        request.player = player
        if player.user:
            request.account = player.user
        return view(request, **arguments)

    return guard
