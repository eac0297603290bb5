"""Login cards: who may have one, and whose a code is."""

from allauth.mfa.models import Authenticator
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import QuerySet

from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import logins, tokens
from fliperama.services.accounts.groups import codes
from fliperama.services.accounts.models import Player, Token, User
from fliperama.services.accounts.models.groups import Card, WaitingDevice


def passwordless(players: QuerySet[Player]) -> QuerySet[Player]:
    """Those with an account that has no password, no two-step login and no higher role."""
    return players.filter(
        user__password__startswith=UNUSABLE_PASSWORD_PREFIX, user__role__lte=Role.PLAYER
    ).exclude(user__in=Authenticator.objects.values("user"))


def eligible(players: QuerySet[Player]) -> QuerySet[Player]:
    """Those whom a card can log in. A GM has seen the card, so it opens only such an account."""
    return passwordless(players).filter(user__is_active=True)


def issue(player: Player) -> str:
    """The code of a new card, which takes the place of any old one. No login ends."""
    code = codes.CARD.new()
    while Card.objects.filter(digest=codes.CARD.digest(code)).exists():
        code = codes.CARD.new()
    card = Card(player=player, digest=codes.CARD.digest(code))
    Card.objects.bulk_create(
        [card], update_conflicts=True, unique_fields=["player"], update_fields=["digest"]
    )
    return code


@transaction.atomic(savepoint=False)
def replace(player: Player) -> str:
    """Whoever found the old card may have let other devices in or made tokens, so all end."""
    code = issue(player)
    WaitingDevice.objects.filter(player=player).delete()
    logins.end(player.logins.all())
    tokens.revoke(Token.objects.filter(user__player=player))
    User.objects.filter(player=player).update(pending_email="")
    return code


def owner_of(code: str) -> User:
    """Log them in within the same transaction. The card's lock makes a replacement wait for it."""
    card = Card.objects.select_for_update().filter(digest=codes.CARD.digest(code)).first()
    if card and (user := eligible_user(Player.objects.filter(id=card.player_id))):
        return user
    raise Refusal(Reason.BAD_CODE)


def eligible_user(players: QuerySet[Player]) -> User | None:
    return User.objects.filter(player__in=eligible(players)).first()
