"""Makes the account of a full player who has no e-mail address and no password."""

from itertools import count
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction

from fliperama.runtime.locks import advisory_lock
from fliperama.services.accounts import email_addresses, names
from fliperama.services.accounts.models import Player, User


@transaction.atomic(savepoint=False)
def give_account(player: Player, made_by: UUID | None) -> User:
    """The player must be a guest. They keep their id, and so their history."""
    advisory_lock("accounts.unique-names")
    user = User(username=_free_name(player), email=email_addresses.placeholder())
    user.set_unusable_password()
    user.save()
    player.user, player.made_by_id = user, made_by
    player.save(update_fields=["user", "made_by"])
    return user


def _free_name(player: Player) -> str:
    """A unique name as close to the display name as the rules for those allow."""
    try:
        wanted = names.clean_name(player.display_name[: names.MAX_LENGTH])
    except ValidationError:
        wanted = player.guest_name.replace("#", " ")
    endings = (f" {number}" if number > 1 else "" for number in count(1))
    candidates = (wanted[: names.MAX_LENGTH - len(ending)].strip() + ending for ending in endings)
    return next(name for name in candidates if not User.objects.named(name))
