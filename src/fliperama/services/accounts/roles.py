"""What admins decide: roles and bans. The arcade never loses its last admin."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import PlayerBanned, Role
from fliperama.contracts.moderation import ModerationAction
from fliperama.services.accounts import display_names, logins, tokens
from fliperama.services.accounts.access import screens
from fliperama.services.accounts.groups import cards
from fliperama.services.accounts.invitations import links
from fliperama.services.accounts.models import (
    AccessPolicy,
    InvitationLink,
    Login,
    Player,
    SignOnIdentity,
    User,
)
from fliperama.services.accounts.models.access import ScreenLink
from fliperama.services.accounts.models.groups import Card
from fliperama.services.accounts.moderation import log


def require_another_admin(*users: User) -> None:
    AccessPolicy.locked()
    if (admins := set(User.objects.admins())) and admins <= set(users):
        raise ValidationError(_("This is the only admin. Make another player an admin first."))


@transaction.atomic
def set_role(user: User, role: Role, own_login_id: str = "") -> None:
    """`own_login_id` is the login by which the user accepts the role, if they do so themselves."""
    if role is not Role.ADMIN:
        require_another_admin(user)
    SignOnIdentity.objects.filter(user=user).update(has_role_from_claim=False)
    if User.objects.filter(id=user.id).exclude(role=role).update(role=role):
        # An open socket would keep the permissions of the old role.
        logins.close_sockets(Login.objects.filter(player__user=user))
        tokens.close_sockets(user.tokens.all())
        links.delete_stopped(InvitationLink.objects.filter(made_by__user=user))
        if role < Role.GM:
            screens.end(ScreenLink.objects.filter(maker__user=user))
        elif not (user.has_usable_password() or SignOnIdentity.in_use().filter(user=user)):
            _shut_out_maker(user, own_login_id)
        display_names.push_change()  # The rules for names do not apply to staff.


def _shut_out_maker(user: User, own_login_id: str) -> None:
    """The GM who made a member may have used their card, and must not gain their new role."""
    Card.objects.filter(player__user=user).delete()
    if member := Player.objects.filter(user=user).exclude(made_by=None).first():
        cards.shut_out_holders([member.id], own_login_id)


@transaction.atomic
def set_ban(player: Player, is_banned: bool, by: UUID) -> None:
    if is_banned == player.is_banned:
        return
    if is_banned:
        # Every page hides a banned name from now on, so the log has to keep it.
        log.record(ModerationAction.BANNED, by, player.id, player.name)
        ban(player)
    else:
        log.record(ModerationAction.BAN_LIFTED, by, player.id)
        if player.user:
            lift_ban(player.user)
        else:
            lift_guest_ban(player)
    display_names.push_change()


@transaction.atomic
def ban(player: Player) -> None:
    """The player's logins stop working but are kept, so their browsers can show the ban."""
    if player.user:
        require_another_admin(player.user)
        User.objects.filter(player=player).update(is_active=False)
        tokens.revoke(player.user.tokens.all())
        screens.end(player.screen_links.all())
        links.delete_stopped(InvitationLink.objects.filter(made_by=player))
    else:
        Player.objects.filter(id=player.id).update(is_banned_guest=True)
    logins.close_sockets(player.logins.all())
    bus.publish(PlayerBanned(player.id))


@transaction.atomic
def lift_ban(user: User) -> None:
    """End the old logins too, in case the ban was for a stolen one."""
    if User.objects.filter(id=user.id, is_active=False).update(is_active=True):
        logins.end(Login.objects.filter(player__user=user))


def lift_guest_ban(guest: Player) -> None:
    Player.objects.filter(id=guest.id).update(is_banned_guest=False)
