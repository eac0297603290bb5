"""Remembers which guest a browser was before it logged in, and merges them into the account.

Computers are shared, so nothing moves until the player agrees. Until then the guest's id stays in
the session, and the browser becomes that guest again when the account logs out.
"""

from django.contrib import auth
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from fliperama import bus
from fliperama.contracts.accounts import GuestLoggedIn, Role
from fliperama.services.accounts import display_names, logins
from fliperama.services.accounts.models import Player

SESSION_KEY = "former_guest_id"


def remember_guest(session: SessionBase, guest: Player) -> None:
    session[SESSION_KEY] = str(guest.id)


def mergeable_guest(session: SessionBase, account: Player) -> Player | None:
    """The guest to offer for merging. Never a banned one, and never into a bot account."""
    if account.user is None or account.user.is_bot:
        return None
    return _former_guest(session).filter(is_banned_guest=False).first()


@transaction.atomic
def merge(guest: Player, account: Player) -> None:
    if Player.objects.filter(id=guest.id, user=None, merged_into=None).update(merged_into=account):
        _carry_over_sanctions(guest, account)
        logins.end(guest.logins.all())
        bus.publish(GuestLoggedIn(guest.id, account.id))


def log_out(request: HttpRequest) -> None:
    """A banned account does not get its guest back, since that would shake off the ban."""
    guest = _former_guest(request.session).first()
    auth.logout(request)
    if guest and not getattr(request, "ban", None):
        logins.begin(request.session, guest)


def _carry_over_sanctions(guest: Player, account: Player) -> None:
    """The account takes the guest's places, so a merge must not end a silence or a held name."""
    accounts = Player.objects.filter(id=account.id)
    if until := guest.silenced_until:
        accounts.exclude(silenced_until__gt=until).update(silenced_until=until)
    if guest.is_name_held and account.role < Role.GM and not account.is_name_held:
        accounts.update(is_name_held=True)
        display_names.assign(account, guest.display_name, is_approved=True)


def _former_guest(session: SessionBase) -> QuerySet[Player]:
    if SESSION_KEY not in session:
        return Player.objects.none()
    return Player.objects.filter(id=session[SESSION_KEY], user=None, merged_into=None)
