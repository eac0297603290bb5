"""Groups: the classes, clubs and floors that GMs keep. `accounts` owns them."""

from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import IdempotentRequest

MAX_GROUP_NAME_LENGTH = 60
MAX_MEMBERS = 256


class GroupSummary(Struct, frozen=True):
    id: UUID
    name: str
    member_count: int
    is_archived: bool
    may_manage: bool


class ListGroups(IdempotentRequest[list[GroupSummary]], frozen=True):
    """Those that the actor keeps or belongs to, by name. An admin gets all."""

    actor: Actor


class ListMemberIds(IdempotentRequest[list[UUID]], frozen=True):
    """Those who are not banned, in the order in which they were added.

    It refuses anyone but the group's GM, its members and admins with `NO_SUCH_GROUP`.
    """

    actor: Actor | None
    group_id: UUID
