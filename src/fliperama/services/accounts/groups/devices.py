"""Browsers that show a short code, and are logged in once somebody has matched it to a player."""

from datetime import timedelta
from uuid import UUID

from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils import timezone

from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.periodic_jobs import every
from fliperama.services.accounts import logins
from fliperama.services.accounts.groups import cards, codes, limits
from fliperama.services.accounts.models import Player, User
from fliperama.services.accounts.models.groups import WaitingDevice

LIFETIME = timedelta(minutes=10)


def current() -> QuerySet[WaitingDevice]:
    return WaitingDevice.objects.filter(expires_at__gt=timezone.now())


def begin(address: str, user_agent: str) -> tuple[WaitingDevice, str]:
    """A new waiting device, and the code for it to show."""
    limits.DEVICE_CODES_PER_ADDRESS.spend(address)
    waiting = WaitingDevice(
        device=logins.device_of(user_agent),
        address=address[:64],
        expires_at=timezone.now() + LIFETIME,
    )
    while True:
        code = codes.DEVICE.new()
        waiting.digest = codes.DEVICE.digest(code)
        try:
            waiting.save(force_insert=True)
        except IntegrityError:  # Another device has that code.
            continue
        return waiting, code


def showing(code: str) -> WaitingDevice:
    if waiting := _unmatched(code).first():
        return waiting
    raise Refusal(Reason.BAD_CODE)


def match(code: str, player_id: UUID, own_login_id: str | None = None) -> None:
    """The wait starts again, so that a code matched in its last second is still picked up."""
    expires_at = timezone.now() + LIFETIME
    if not _unmatched(code).update(player=player_id, own_login=own_login_id, expires_at=expires_at):
        raise Refusal(Reason.BAD_CODE)


def collect(waiting: WaitingDevice) -> User | None:
    """Whom to log a matched device in as. It works once, and only if that is still allowed."""
    if not WaitingDevice.objects.filter(id=waiting.id).delete()[0]:
        return None
    players = Player.objects.filter(id=str(waiting.player_id))
    if waiting.own_login_id:
        return User.objects.filter(player__in=players, is_active=True).first()
    return cards.eligible_user(players)


@every(seconds=600)
def delete_expired_device_codes() -> None:
    WaitingDevice.objects.filter(expires_at__lte=timezone.now()).delete()


def _unmatched(code: str) -> QuerySet[WaitingDevice]:
    return current().filter(digest=codes.DEVICE.digest(code), player=None)
