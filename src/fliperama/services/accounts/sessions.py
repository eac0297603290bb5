"""Links Django sessions to players: identifies cookies, creates guests, and follows logins."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from allauth.account.signals import user_signed_up
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, AdmitGuest, GuestLogin, Identify
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import display_names, limits, logins, merging, players, queries
from fliperama.services.accounts.models import Login, Player, User


@handles(Identify)
def identify(request: Identify) -> Actor | None:
    """The database is read each time, so a change that any process makes counts at once."""
    session, data = SessionStore(request.cookie), queries.session_data(request.cookie)
    values = _decoded(data) if data else {}
    if not (login_id := values.get("login_id")):
        return None
    player = logins.player_of(login_id)
    if player is None:
        session.flush()  # Otherwise allauth would still treat the visitor as logged in.
        return None
    is_verified = _credentials_match(values, player) or _django_verifies(session, player)
    if not (is_verified and player.is_admitted):
        return None
    if player.is_last_seen_stale:
        queries.update_last_seen(login_id, player.id)
    return player.as_actor(login_id)


@handles(AdmitGuest)
@transaction.atomic
def admit_guest(request: AdmitGuest) -> GuestLogin:
    if not queries.admits_guests():
        raise Refusal(Reason.LOGIN_NEEDED)
    name = display_names.clean(request.display_name) if request.display_name.strip() else ""
    limits.GUESTS_PER_ADDRESS.spend(request.address)
    session, player = SessionStore(), players.create(wanted_name=request.made_up_name)
    if name:
        display_names.assign(player, name, is_new=True)
    login = logins.begin(session, player)
    session.create()
    return GuestLogin(login.player.as_actor(login.id), str(session.session_key))


@receiver(user_signed_up)
def attach_guest_to_user(request: HttpRequest, user: User, **_: Any) -> None:
    """A guest who registers keeps their player id, and so their history."""
    _player_in(request.session).filter(user=None, is_banned_guest=False).update(user=user)


@receiver(user_logged_in)
@transaction.atomic
def switch_to_users_player(request: HttpRequest, user: User, **_: Any) -> None:
    player = Player.objects.filter(user=user).first() or players.create(user)
    guest = _player_in(request.session).first()
    if guest and guest.user is None:
        merging.remember_guest(request.session, guest)
    if guest != player:
        end_login(request)
        logins.begin(request.session, player)
    _login_in(request.session).update(
        address=request.META.get("REMOTE_ADDR", "")[:64],
        device=logins.device_of(request.headers.get("User-Agent", "")),
    )


@receiver(user_logged_out)
def end_login(request: HttpRequest, **_: Any) -> None:
    logins.end(_login_in(request.session))


@lru_cache(maxsize=1024)
def _decoded(data: str) -> Mapping[str, Any]:
    """Checking a session's signature costs more than reading it from the database."""
    return SessionStore().decode(data)


def _credentials_match(session: Mapping[str, Any], player: queries.LoggedInPlayer) -> bool:
    """Whether the session has the player's account and present password, or none for a guest."""
    if player.password_hash is None:
        return auth.SESSION_KEY not in session
    expected = User(password=player.password_hash).get_session_auth_hash()
    return (
        session.get(auth.SESSION_KEY) == str(player.user_id)
        and session.get(auth.BACKEND_SESSION_KEY) in settings.AUTHENTICATION_BACKENDS
        and constant_time_compare(session.get(auth.HASH_SESSION_KEY, ""), expected)
    )


def _django_verifies(session: SessionBase, player: queries.LoggedInPlayer) -> bool:
    """Django's own check, which is slower. It ends a session whose password has changed since."""
    request = HttpRequest()
    request.session = session
    return auth.get_user(request).pk == player.user_id and "login_id" in session


def _login_in(session: SessionBase) -> QuerySet[Login]:
    return Login.objects.filter(id=session.get("login_id", ""))


def _player_in(session: SessionBase) -> QuerySet[Player]:
    return Player.objects.filter(logins__id=session.get("login_id", ""))
