"""Makes and links the accounts of those who sign on, and gives them their roles and groups."""

import time
from contextlib import suppress
from typing import Any, NamedTuple

from django.contrib.auth.signals import user_logged_in
from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest

from fliperama.contracts.accounts import Role
from fliperama.contracts.groups import MAX_MEMBERS
from fliperama.contracts.messages import Refusal
from fliperama.services.accounts import display_names, email_addresses, players, roles
from fliperama.services.accounts.groups import cards
from fliperama.services.accounts.groups.accounts import give_account
from fliperama.services.accounts.models import (
    Group,
    Membership,
    Player,
    SignOnIdentity,
    SignOnProvider,
    User,
)
from fliperama.services.accounts.models.groups import Card
from fliperama.services.accounts.sso.claims import Claims

WAITING_KEY = "sso_waiting"
WAITING_S = 600


class WaitingSignOn(NamedTuple):
    """A sign-on in this browser, which links nothing until an account's owner has logged in."""

    claims: Claims
    namesake_id: int | None
    """The account that has its address."""


def owner_of(claims: Claims) -> User | None:
    known = {"identities__issuer": claims.provider.issuer, "identities__subject": claims.subject}
    return User.objects.filter(**known).first()


def is_linked(user: User, issuer: str) -> bool:
    return SignOnIdentity.objects.filter(user=user, issuer=issuer).exists()


@transaction.atomic
def link(user: User, claims: Claims, own_login_id: str = "") -> None:
    """Like a first password, it takes the place of a card, which a GM has seen."""
    if not (user.has_usable_password() or is_linked(user, claims.provider.issuer)):
        had_card = Card.objects.filter(player__user=user).delete()[0]
        if had_card or Player.objects.filter(user=user).exclude(made_by=None).exists():
            cards.shut_out_holders([Player.objects.get(user=user).id], own_login_id)
    SignOnIdentity.objects.update_or_create(
        user=user, issuer=claims.provider.issuer, defaults={"subject": claims.subject}
    )


@transaction.atomic
def unlink(user: User) -> None:
    """Raises `ValidationError` for a last admin whose role came from the claim."""
    if SignOnIdentity.objects.filter(user=user, has_role_from_claim=True).exists():
        roles.set_role(user, Role.PLAYER)
    SignOnIdentity.objects.filter(user=user).delete()


def must_sign_on(request: HttpRequest, user: User) -> bool:
    """So must whoever has their role from the claim, or a password would keep it for good."""
    if SignOnIdentity.in_use().filter(user=user, has_role_from_claim=True).exists():
        return True
    return SignOnProvider.current().is_only and _waiting_for(request, user) is None


@transaction.atomic
def make_account(request: HttpRequest, claims: Claims) -> User:
    """A guest keeps their id, and so their history."""
    guests = Player.objects.filter(user=None, is_banned_guest=False)
    guest = guests.filter(logins__id=request.session.get("login_id", "")).first()
    player = guest or players.create()
    if not (player.display_name or player.is_name_held):
        with suppress(Refusal):  # They keep their made-up name.
            display_names.assign(player, display_names.clean(claims.name))
    user = give_account(player, made_by=None)
    link(user, claims)
    if claims.email:
        email_addresses.assign(user, claims.email)
    user.refresh_from_db()
    return user


@transaction.atomic
def follow_claims(user: User, claims: Claims) -> None:
    """A role that an admin gave by hand is never lowered, and the last admin stays one."""
    identity = SignOnIdentity.objects.get(user=user, issuer=claims.provider.issuer)
    role = claims.role
    if role is None or role < user.role:
        role = (role or Role.PLAYER) if identity.has_role_from_claim else None
    if role is not None and role != user.role:
        with suppress(ValidationError):
            roles.set_role(user, role)
            identity.has_role_from_claim = claims.role is not None
            identity.save()
    player, wanted = Player.objects.get(user=user), claims.group_ids
    for group in Group.objects.filter(id__in=claims.provider.group_values, archived_at=None):
        if str(group.id) not in wanted:
            group.memberships.filter(player=player).delete()
        elif group.memberships.count() < MAX_MEMBERS:
            Membership.objects.get_or_create(group=group, player=player)


def wait_for_owner(request: HttpRequest, claims: Claims) -> bool:
    """Keeps a new sign-on aside if its person may have an account, and says whether it did.

    That is so if one has their address, or if any is shut out for want of a link.
    """
    provider = claims.provider
    unlinked = User.objects.exclude(identities__issuer=provider.issuer).filter(is_bot=False)
    namesake = unlinked.filter(email__iexact=claims.email).first() if claims.email else None
    if not (namesake or (provider.is_only and unlinked.exists())):
        return False
    names = ("sub", "email", "email_verified", "preferred_username", "nickname", "name")
    given = {name: claims.given.get(name) for name in names}
    given[claims.provider.claim or "-"] = sorted(claims.values)
    request.session[WAITING_KEY] = {
        "namesake_id": namesake.id if namesake else None,
        "issuer": provider.issuer,
        "claims": given,
        "until": time.time() + WAITING_S,
    }
    return True


def waiting(request: HttpRequest) -> WaitingSignOn | None:
    if not (found := request.session.get(WAITING_KEY)) or found["until"] < time.time():
        return None
    provider = SignOnProvider.current()
    if not provider.is_on or provider.issuer != found["issuer"]:
        return None
    return WaitingSignOn(Claims(provider, found["claims"]), found["namesake_id"])


@receiver(user_logged_in)
def link_to_owner(request: HttpRequest, user: User, **_: Any) -> None:
    claims = _waiting_for(request, user)
    request.session.pop(WAITING_KEY, None)
    if claims:
        link(user, claims, request.session.get("login_id", ""))
        follow_claims(user, claims)


def _waiting_for(request: HttpRequest, user: User) -> Claims | None:
    """The sign-on that logging in to this account would link."""
    if not (found := waiting(request)):
        return None
    provider = found.claims.provider
    is_free = owner_of(found.claims) is None and not is_linked(user, provider.issuer)
    return found.claims if is_free and (provider.is_only or found.namesake_id == user.id) else None
