"""Links that let people into the arcade, with a role or into a group. `accounts` owns them."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.messages import IdempotentRequest, Request

MAX_LINK_HOURS = 90 * 24
MAX_LINK_USES = 256
MAX_LINKS_PER_PLAYER = 100


class InvitationLinkInfo(Struct, frozen=True):
    id: UUID
    role: Role
    group_id: UUID | None
    group_name: str
    made_by: UUID
    expires_at: datetime
    uses: int
    max_uses: int


class NewInvitationLink(Struct, frozen=True):
    link: InvitationLinkInfo
    path: str
    """It has the secret, which is not stored and cannot be shown again."""


class MakeInvitationLink(Request[NewInvitationLink], frozen=True):
    """A GM invites players to a group of theirs. An admin gives any role, with or without one.

    A link that makes a GM or an admin works only once.
    """

    actor: Actor
    hours: int
    role: Role = Role.PLAYER
    group_id: UUID | None = None


class ListInvitationLinks(IdempotentRequest[list[InvitationLinkInfo]], frozen=True):
    """Those that still work, newest first: all of them for an admin, and a GM's groups'."""

    actor: Actor


class WithdrawInvitationLink(Request[None], frozen=True):
    actor: Actor
    link_id: UUID
