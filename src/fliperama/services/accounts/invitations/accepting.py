"""What accepting an invitation link does to a stranger, a guest or an account."""

from django.db import transaction
from django.db.models import F

from fliperama.contracts.accounts import Role
from fliperama.contracts.groups import MAX_MEMBERS
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import display_names, players, roles
from fliperama.services.accounts.groups.accounts import give_account
from fliperama.services.accounts.invitations import links
from fliperama.services.accounts.models import Group, InvitationLink, Membership, Player, User


def would_change(link: InvitationLink, player: Player | None) -> bool:
    if player is None or player.user is None or _promotes(link, player):
        return True
    return bool(link.group_id) and not player.memberships.filter(group=link.group_id).exists()


@transaction.atomic
def accept(link: InvitationLink, player: Player | None, typed_name: str, login_id: str) -> User:
    """A guest keeps their id, and so their history. An account's role is never lowered."""
    # The group is locked before the player, as everywhere else, so that the two cannot deadlock.
    groups = Group.objects.select_for_update()
    group = groups.filter(id=link.group_id).first() if link.group_id else None
    # Locked, so that a second click waits and then finds that the first has done it all.
    found = Player.objects.select_for_update().filter(id=player.id).first() if player else None
    if found and found.user and not would_change(link, found):
        return found.user
    if not links.working().filter(id=link.id).exists() or not _count_use(link):
        raise Refusal(Reason.NO_SUCH_LINK)
    player, role = found or players.create(), Role(link.role)
    if (user := player.user) is None:
        if not player.is_name_held and (typed_name := typed_name.strip()) != player.display_name:
            name = display_names.clean(typed_name, role >= Role.GM) if typed_name else ""
            display_names.assign(player, name)
        user = give_account(player, made_by=group.gm_id if group else None)
        roles.set_role(user, role, login_id)
    elif _promotes(link, player):
        roles.set_role(user, role, login_id)
    if group:
        Membership.objects.get_or_create(group=group, player=player)
        if group.memberships.count() > MAX_MEMBERS:
            raise Refusal(Reason.GROUP_FULL)
    return User.objects.get(id=user.id)


def _promotes(link: InvitationLink, player: Player) -> bool:
    """A GM's link to a group must not undo an admin's demotion of a player to spectator."""
    return player.role < link.role and (link.role >= Role.GM or link.group_id is None)


def _count_use(link: InvitationLink) -> bool:
    unspent = InvitationLink.objects.filter(id=link.id, uses__lt=F("max_uses"))
    return bool(unspent.update(uses=F("uses") + 1))
