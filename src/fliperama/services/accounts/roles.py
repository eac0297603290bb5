"""What admins decide: roles, bans, and who may come in. The arcade never loses its last admin."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from fliperama.contracts.accounts import Role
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
    """A guest has nothing to log in with again, so ending their login is all of their ban."""
    if player.user:
        keep_an_admin_besides(player.user)
        User.objects.filter(player=player).update(is_active=False)
        tokens.revoke(player.user.tokens.all())
    logins.end(player.logins.all())


def lift_ban(user: User) -> None:
    User.objects.filter(id=user.id).update(is_active=True)


@transaction.atomic
def set_door(admits_guests: bool, admits_signups: bool) -> None:
    door = Door.locked()
    door.admits_guests, door.admits_signups = admits_guests, admits_signups
    door.save()
    if not admits_guests:
        logins.close_sockets(Login.objects.filter(player__user=None))
