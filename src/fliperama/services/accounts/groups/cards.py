"""Login cards: who may have one, and whose a code is."""

from collections.abc import Collection
from uuid import UUID

from allauth.mfa.models import Authenticator
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import QuerySet

from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import email_addresses, logins, tokens
from fliperama.services.accounts.groups import codes
from fliperama.services.accounts.models import (
    PLACEHOLDER_EMAIL_SUFFIX,
    Login,
    Player,
    SignOnIdentity,
    Token,
    User,
)
from fliperama.services.accounts.models.groups import Card, WaitingDevice


def passwordless(players: QuerySet[Player]) -> QuerySet[Player]:
    """Those with an account that has no password, sign-on, two-step login or higher role."""
    plain = players.filter(
        user__password__startswith=UNUSABLE_PASSWORD_PREFIX, user__role__lte=Role.PLAYER
    ).exclude(user__in=Authenticator.objects.values("user"))
    return plain.exclude(user__in=SignOnIdentity.in_use().values("user"))


def eligible(players: QuerySet[Player]) -> QuerySet[Player]:
    """Those whom a card can log in. A GM has seen the card, so it opens only such an account."""
    return passwordless(players).filter(user__is_active=True)


def issue(player: Player) -> str:
    """The code of a new card, which takes the place of any old one. No login ends."""
    return issue_all([player.id])[player.id]


def issue_all(player_ids: Collection[UUID]) -> dict[UUID, str]:
    while True:
        new = {who: codes.CARD.new() for who in player_ids}
        cards = [Card(player_id=who, digest=codes.CARD.digest(code)) for who, code in new.items()]
        digests = {card.digest for card in cards}
        if len(digests) == len(cards) and not Card.objects.filter(digest__in=digests).exists():
            break
    Card.objects.bulk_create(
        cards, update_conflicts=True, unique_fields=["player"], update_fields=["digest"]
    )
    return new


@transaction.atomic(savepoint=False)
def replace(player_ids: Collection[UUID]) -> dict[UUID, str]:
    new = issue_all(player_ids)
    shut_out_holders(player_ids)
    return new


def shut_out_holders(player_ids: Collection[UUID], kept_login_id: str = "") -> None:
    """Ends every way back in that someone who had the card could have set up.

    That includes an e-mail address, since a password can be reset through it.
    """
    WaitingDevice.objects.filter(player__in=player_ids).delete()
    logins.end(Login.objects.filter(player__in=player_ids).exclude(id=kept_login_id))
    tokens.revoke(Token.objects.filter(user__player__in=player_ids))
    users = User.objects.filter(player__in=player_ids)
    SignOnIdentity.objects.filter(user__in=users).delete()
    for user in users.exclude(email__endswith=PLACEHOLDER_EMAIL_SUFFIX, pending_email=""):
        email_addresses.assign(user, "")


def owner_of(code: str) -> User:
    """Log them in within the same transaction. The card's lock makes a replacement wait for it."""
    card = Card.objects.select_for_update().filter(digest=codes.CARD.digest(code)).first()
    if card and (user := eligible_user(Player.objects.filter(id=card.player_id))):
        return user
    raise Refusal(Reason.BAD_CODE)


def eligible_user(players: QuerySet[Player]) -> User | None:
    return User.objects.filter(player__in=eligible(players)).first()
