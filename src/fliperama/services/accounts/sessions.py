"""Links Django sessions to players: identifies cookies, creates guests, and follows logins."""

from typing import Any

from allauth.account.signals import user_signed_up
from django.contrib import auth
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest

from fliperama.bus import handles
from fliperama.contracts.accounts import (
    Actor,
    AdmitGuest,
    Ban,
    FindBan,
    GuestLogin,
    Identify,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import limits, logins, merging, players
from fliperama.services.accounts.models import AccessPolicy, Login, Player, User


@handles(Identify)
def identify(request: Identify) -> Actor | None:
    http_request = HttpRequest()
    http_request.session = session = SessionStore(request.cookie)
    user = auth.get_user(http_request)  # This also ends a session whose password has changed since.
    if "login_id" not in session:
        return None
    login = logins.active().filter(id=session["login_id"]).first()
    if login is None:
        session.flush()  # Otherwise allauth would still treat the visitor as logged in.
        return None
    if login.player.user_id != user.pk or not logins.is_admitted(login):
        return None
    logins.update_last_seen(login)
    return login.player.as_actor(login.id)


@handles(FindBan)
def find_ban(request: FindBan) -> Ban | None:
    player = _player_in(SessionStore(request.cookie)).first()
    return Ban(player.user is None) if player and player.is_banned else None


@handles(AdmitGuest)
@transaction.atomic
def admit_guest(request: AdmitGuest) -> GuestLogin:
    if not AccessPolicy.current().admits_guests:
        raise Refusal(Reason.LOGIN_NEEDED)
    limits.GUESTS_PER_ADDRESS.spend(request.address)
    session = SessionStore()
    login = logins.begin(session, players.create())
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


def _login_in(session: SessionBase) -> QuerySet[Login]:
    return Login.objects.filter(id=session.get("login_id", ""))


def _player_in(session: SessionBase) -> QuerySet[Player]:
    return Player.objects.filter(logins__id=session.get("login_id", ""))
