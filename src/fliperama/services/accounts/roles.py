"""What admins decide: roles, bans, and who may come in. The arcade never loses its last admin."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import PlayerBanned, Role
from fliperama.services.accounts import logins, tokens
from fliperama.services.accounts.models import Door, Login, Player, User


def keep_an_admin_besides(user: User) -> None:
    Door.locked()
    if list(User.objects.admins()[:2]) == [user]:
        raise ValidationError(_("This is the only admin. Make another player an admin first."))


@transaction.atomic
def set_role(user: User, role: Role) -> None:
    if role is not Role.ADMIN:
        keep_an_admin_besides(user)
    if User.objects.filter(id=user.id).exclude(role=role).update(role=role):
        # A socket keeps the rights that it was opened with.
        logins.close_sockets(Login.objects.filter(player__user=user))
        tokens.close_sockets(user.tokens.all())


@transaction.atomic
def ban(player: Player) -> None:
    """The player's logins stay, counting for nothing, so that their browsers can be told why."""
    if player.user:
        keep_an_admin_besides(player.user)
        User.objects.filter(player=player).update(is_active=False)
        tokens.revoke(player.user.tokens.all())
    else:
        Player.objects.filter(id=player.id).update(is_banned_guest=True)
    logins.close_sockets(player.logins.all())
    bus.publish(PlayerBanned(player.id))


@transaction.atomic
def lift_ban(user: User) -> None:
    """They log in afresh, in case the ban was for a stolen login."""
    if User.objects.filter(id=user.id, is_active=False).update(is_active=True):
        logins.end(Login.objects.filter(player__user=user))


def lift_guest_ban(guest: Player) -> None:
    Player.objects.filter(id=guest.id).update(is_banned_guest=False)


@transaction.atomic
def set_door(admits_guests: bool, admits_signups: bool) -> None:
    door = Door.locked()
    door.admits_guests, door.admits_signups = admits_guests, admits_signups
    door.save()
    if not admits_guests:
        logins.close_sockets(Login.objects.filter(player__user=None))
