"""Turns a cookie into an actor, admits guests, and keeps a player's id through registering."""

import secrets
import time
from typing import Any
from uuid import UUID

from allauth.account.signals import user_signed_up
from django.contrib import auth
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.core.cache import cache
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest

from fliperama import bus
from fliperama.bus import every, handles
from fliperama.contracts.accounts import (
    Actor,
    Admission,
    AdmitGuest,
    GuestLoggedIn,
    Identify,
    LoginEnded,
    LookUpNames,
    login_topic,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts.models import Player, User

GUESTS_A_MINUTE_AN_ADDRESS = 600


@handles(Identify)
def identify(request: Identify) -> Actor | None:
    visit = HttpRequest()
    visit.session = session = SessionStore(request.cookie)
    user = auth.get_user(visit)  # This also ends a login whose password has changed since.
    player = _player_in(session).select_related("user").first()
    return _actor(player, session) if player and player.user_id == user.pk else None


@handles(AdmitGuest)
@transaction.atomic
def admit_guest(request: AdmitGuest) -> Admission:
    counter = f"guests:{request.address}:{int(time.time() // 60)}"
    admitted = cache.get(counter, 0)
    if admitted >= GUESTS_A_MINUTE_AN_ADDRESS:
        raise Refusal(Reason.TOO_FAST)
    cache.set(counter, admitted + 1, timeout=60)
    player, session = Player.objects.create(), SessionStore()
    _begin_login(session, player)
    session.create()
    return Admission(_actor(player, session), str(session.session_key))


@handles(LookUpNames)
def look_up_names(request: LookUpNames) -> dict[UUID, str]:
    players = Player.objects.select_related("user").filter(id__in=request.player_ids)
    return {player.id: player.name for player in players}


@every(seconds=3600)
def forget_expired_logins() -> None:
    SessionStore.clear_expired()


@receiver(user_signed_up)
def keep_the_guests_history(request: HttpRequest, user: User, **_: Any) -> None:
    _player_in(request.session).filter(user=None).update(user=user)


@receiver(user_logged_in)
@transaction.atomic
def play_as_the_user(request: HttpRequest, user: User, **_: Any) -> None:
    player, _created = Player.objects.get_or_create(user=user)
    guest = _player_in(request.session).first()
    if guest:
        bus.publish(GuestLoggedIn(guest.id, player.id))
    if guest != player:
        end_login(request)
        _begin_login(request.session, player)


@receiver(user_logged_out)
def end_login(request: HttpRequest, **_: Any) -> None:
    if login_id := request.session.get("login_id"):
        bus.push(login_topic(login_id), LoginEnded())


def _begin_login(session: SessionBase, player: Player) -> None:
    session.update({"player_id": str(player.id), "login_id": secrets.token_hex(12)})


def _player_in(session: SessionBase) -> QuerySet[Player]:
    player_id = session.get("player_id")
    return Player.objects.filter(id=player_id) if player_id else Player.objects.none()


def _actor(player: Player, session: SessionBase) -> Actor:
    return Actor(player.id, session["login_id"], player.name, is_guest=player.user is None)
