"""Begins and ends logins, and closes the sockets of those that end."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.accounts import LoginEnded, login_topic
from fliperama.runtime.periodic_jobs import every
from fliperama.services.accounts import queries
from fliperama.services.accounts.models import Login, Player
from fliperama.services.accounts.models.players import BANNED

LAST_SEEN_INTERVAL_S = 60
# The first match wins: Edge also calls itself Chrome, and Chrome also calls itself Safari.
BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
SYSTEMS = {
    "Android": "Android", "iPhone": "iPhone", "iPad": "iPad", "CrOS": "ChromeOS",
    "Windows": "Windows", "Mac OS": "macOS", "Linux": "Linux",
}  # fmt: skip


def begin(session: SessionBase, player: Player) -> Login:
    login = Login.objects.create(player=player)
    session.update({"player_id": str(player.id), "login_id": login.id})
    return login


def active() -> QuerySet[Login]:
    return Login.objects.filter(seen_at__gt=_idle_cutoff())


def player_of(login_id: str) -> queries.LoggedInPlayer | None:
    """None if the login has ended.

    The time last seen counts as stale after a minute, so that most page views write nothing.
    """
    interval = timedelta(seconds=min(LAST_SEEN_INTERVAL_S, settings.LOGIN_IDLE_S / 10))
    return queries.logged_in_player(login_id, _idle_cutoff(), timezone.now() - interval)


def close_sockets(logins: QuerySet[Login]) -> None:
    for login_id in logins.values_list("id", flat=True):
        bus.push(login_topic(login_id), LoginEnded())


@transaction.atomic
def end(logins: QuerySet[Login]) -> None:
    close_sockets(logins)
    logins.delete()


def device_of(user_agent: str) -> str:
    found = (
        next((name for token, name in names.items() if token in user_agent), "")
        for names in (BROWSERS, SYSTEMS)
    )
    return " · ".join(filter(None, found))


@every(seconds=60)
def end_idle_logins() -> None:
    """A banned player's stay, so that a browser which comes back much later is still known."""
    idle = Login.objects.filter(seen_at__lte=_idle_cutoff())
    end(idle.exclude(player__in=Player.objects.filter(BANNED)))


@every(seconds=3600)
def delete_expired_sessions() -> None:
    SessionStore.clear_expired()


def _idle_cutoff() -> datetime:
    return timezone.now() - timedelta(seconds=settings.LOGIN_IDLE_S)
