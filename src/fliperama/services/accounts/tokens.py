"""Personal API tokens, with which a program acts for its owner. Only their hashes are kept."""

import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, IdentifyToken, LoginEnded, login_topic
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import limits
from fliperama.services.accounts.hashing import digest_of
from fliperama.services.accounts.models import Token, User, login_id

MAX_TOKENS_PER_USER = 10
PREFIX = "flp_"
"""Lets people, and scanners for leaked secrets, recognise a token."""


@transaction.atomic
def make(user: User, name: str, form_key: str = "") -> str:
    """Create a token. Returns its secret, which is not stored and cannot be shown again.

    `form_key` identifies one rendering of the form, so that submitting it twice makes one token.
    """
    owned = User.objects.select_for_update().get(id=user.id).tokens
    fresh = login_id()
    token_id = digest_of(f"{user.id} {form_key} {name}")[: len(fresh)] if form_key else fresh
    if owned.filter(id=token_id).exists():
        raise ValidationError(
            _("That token was made already. If you did not copy it, revoke it and make another.")
        )
    if owned.count() >= MAX_TOKENS_PER_USER:
        raise ValidationError(_("An account may have 10 tokens. Revoke one of them first."))
    secret = PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(id=token_id, user=user, name=name, digest=digest_of(secret))
    return secret


def valid() -> QuerySet[Token]:
    return Token.objects.filter(user__is_active=True)


def close_sockets(tokens: QuerySet[Token]) -> None:
    for token_id in tokens.values_list("id", flat=True):
        bus.push(login_topic(token_id), LoginEnded())


@transaction.atomic
def revoke(tokens: QuerySet[Token]) -> None:
    close_sockets(tokens)
    tokens.delete()


@handles(IdentifyToken)
def identify_token(request: IdentifyToken) -> Actor:
    token = valid().filter(digest=digest_of(request.secret)).select_related("user__player").first()
    if token is None:
        raise Refusal(Reason.BAD_TOKEN)
    limits.REQUESTS_PER_TOKEN.spend(token.id)
    now = timezone.now()
    if token.used_at is None or now - token.used_at >= timedelta(minutes=1):
        Token.objects.filter(id=token.id).update(used_at=now)
    return token.user.player.as_actor(token.id)
