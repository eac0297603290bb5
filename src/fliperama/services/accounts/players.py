"""Creates and deletes players, and clears out guests who never played."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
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
    idle = _idle_guests(timezone.now() - timedelta(seconds=settings.GUEST_IDLE_S))
    with suppress(Refusal):  # Without `stats` or `songs`, nobody is known to be unused.
        for batch in _without_songs(idle):
            unused = batch - bus.ask(FindPlayersWithMatches(batch))
            with transaction.atomic():
                delete(*idle.filter(id__in=unused))


def expire_guests(before: datetime, only_counts: bool) -> int:
    """Like `Expiry` in the contracts. These go even if they have played."""
    idle = _idle_guests(before)
    if only_counts:
        return sum(map(len, _without_songs(idle)))
    batch = next(filter(None, _without_songs(idle)), frozenset())
    with transaction.atomic():
        delete(*idle.filter(id__in=batch))
    return len(batch)


def _idle_guests(since: datetime) -> QuerySet[Player]:
    guests = Player.objects.filter(user=None, merged_into=None, is_banned_guest=False)
    return guests.filter(seen_at__lt=since)


def _without_songs(guests: QuerySet[Player]) -> Iterator[frozenset[UUID]]:
    """The ids of those who own no song, in batches."""
    ids = list(guests.values_list("id", flat=True))
    for start in range(0, len(ids), BATCH_SIZE):
        batch = frozenset(ids[start : start + BATCH_SIZE])
        yield batch - bus.ask(FindSongOwners(batch))
