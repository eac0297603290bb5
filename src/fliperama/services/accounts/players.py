"""Creates and deletes players, and clears out guests who never played."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.messages import Refusal
from fliperama.contracts.songs import FindSongOwners
from fliperama.contracts.stats import FindPlayersWithMatches
from fliperama.runtime.made_up_names import PATTERN, made_up_name
from fliperama.runtime.periodic_jobs import every
from fliperama.services.accounts import avatars, logins, roles, tokens
from fliperama.services.accounts.access import screens
from fliperama.services.accounts.models import Login, Player, Token, User
from fliperama.services.accounts.models.access import ScreenLink

BATCH_SIZE = 200


@transaction.atomic(savepoint=False)
def create(user: User | None = None, wanted_name: str = "") -> Player:
    """`wanted_name` is a made-up one that the visitor has already been shown."""
    name, digits = wanted_name if PATTERN.fullmatch(wanted_name) else made_up_name(), 4
    while Player.objects.filter(guest_name=name).exists():
        name, digits = made_up_name(digits), digits + 1
    return Player.objects.create(user=user, guest_name=name)


@transaction.atomic
def delete(*players: Player) -> None:
    """Takes a whole group at once, since each round of cascading deletes costs many queries."""
    users = [player.user for player in players if player.user]
    if users:
        roles.require_another_admin(*users)
    tokens.revoke(Token.objects.filter(user__in=users))
    logins.end(Login.objects.filter(player__in=players))
    screens.end(ScreenLink.objects.filter(maker__in=players))
    for player in players:
        if player.avatar:
            avatars.change(player, "")
    for each in (*players, *Player.objects.filter(merged_into__in=players)):
        bus.publish(PlayerDeleted(each.id))
    User.objects.filter(id__in=[user.id for user in users]).delete()
    Player.objects.filter(id__in=[player.id for player in players]).delete()


@every(seconds=600)
def clear_unused_guests() -> None:
    """A guest who has finished a match stays, since their name is in someone's history.

    So does one who has uploaded songs, which would be deleted with them, and one who is banned,
    since the ban would end.
    """
    since = timezone.now() - timedelta(seconds=settings.GUEST_IDLE_S)
    idle = Player.objects.filter(
        user=None, merged_into=None, is_banned_guest=False, seen_at__lt=since
    )
    ids = list(idle.values_list("id", flat=True))
    for start in range(0, len(ids), BATCH_SIZE):
        batch = frozenset(ids[start : start + BATCH_SIZE])
        try:
            unused = batch - bus.ask(FindPlayersWithMatches(batch)) - bus.ask(FindSongOwners(batch))
        except Refusal:  # Without `stats` or `songs`, nobody is known to be unused.
            return
        with transaction.atomic():
            delete(*idle.filter(id__in=unused))
