"""Makes and links the accounts of those who sign on, and gives them their roles and groups."""

import time
from contextlib import suppress
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest

from fliperama.contracts.accounts import Role
from fliperama.contracts.groups import MAX_MEMBERS
from fliperama.contracts.messages import Refusal
from fliperama.services.accounts import display_names, email_addresses, players, roles
from fliperama.services.accounts.groups.accounts import give_account
from fliperama.services.accounts.models import (
    Group,
    Membership,
    Player,
    SignOnIdentity,
    SignOnProvider,
    User,
)
from fliperama.services.accounts.sso.claims import Claims

WAITING_KEY = "sso_waiting"
WAITING_S = 600


def owner_of(claims: Claims) -> User | None:
    known = {"identities__issuer": claims.provider.issuer, "identities__subject": claims.subject}
    return User.objects.filter(**known).first()


def is_linked(user: User, issuer: str) -> bool:
    return SignOnIdentity.objects.filter(user=user, issuer=issuer).exists()


def link(user: User, claims: Claims) -> None:
    SignOnIdentity.objects.update_or_create(
        user=user, issuer=claims.provider.issuer, defaults={"subject": claims.subject}
    )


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


def wait_for_owner(request: HttpRequest, user: User, claims: Claims) -> None:
    """The address is this account's. That links nothing until its owner has logged in."""
    names = ("sub", "email", "email_verified", "preferred_username", "nickname", "name")
    given = {name: claims.given.get(name) for name in names}
    given[claims.provider.claim or "-"] = sorted(claims.values)
    request.session[WAITING_KEY] = {
        "user_id": user.id,
        "issuer": claims.provider.issuer,
        "claims": given,
        "until": time.time() + WAITING_S,
    }


def waiting(request: HttpRequest) -> tuple[int, Claims] | None:
    """The id of the account that this browser's sign-on may be linked to, and that sign-on."""
    if not (found := request.session.get(WAITING_KEY)) or found["until"] < time.time():
        return None
    provider = SignOnProvider.current()
    is_valid = provider.is_on and provider.issuer == found["issuer"]
    return (found["user_id"], Claims(provider, found["claims"])) if is_valid else None


@receiver(user_logged_in)
def link_to_owner(request: HttpRequest, user: User, **_: Any) -> None:
    user_id, claims = waiting(request) or (None, None)
    request.session.pop(WAITING_KEY, None)
    if claims and user_id == user.id and owner_of(claims) is None:
        link(user, claims)
        follow_claims(user, claims)
