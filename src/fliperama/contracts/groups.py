"""Groups: the classes, clubs and floors that GMs keep. `accounts` owns them."""

from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import IdempotentRequest, Request

MAX_GROUP_NAME_LENGTH = 60
MAX_GROUPS_PER_GM = 100
MAX_MEMBERS = 256


class GroupSummary(Struct, frozen=True):
    id: UUID
    name: str
    member_count: int
    is_archived: bool
    may_manage: bool
    gm_id: UUID | None = None


class Member(Struct, frozen=True):
    id: UUID
    name: str
    """Their own, whatever the rule for names is. Namesakes in the group have their numbers."""
    listed_name: str
    """What the list that made them said. Empty if they came in another way."""
    is_banned: bool
    may_give_login: bool
    """Whether the actor may give them a card, or let a device in as them."""
    exists_only_here: bool
    """Whether erasing the group deletes their account."""


class GroupDetails(Struct, frozen=True):
    summary: GroupSummary
    members: list[Member]
    """By name."""

    @property
    def accounts_to_delete(self) -> int:
        return sum(member.exists_only_here for member in self.members)


class NewCard(Struct, frozen=True):
    """Only a hash of the code is stored, so this is the one chance to show it."""

    player_id: UUID
    name: str
    code: str


class AddedMembers(Struct, frozen=True):
    cards: list[NewCard]
    skipped: list[str]
    """The names that the group had already."""
    member_count: int


class ListGroups(IdempotentRequest[list[GroupSummary]], frozen=True):
    """Those that the actor keeps or belongs to, by name. An admin gets all."""

    actor: Actor


class ListMemberIds(IdempotentRequest[list[UUID]], frozen=True):
    """Those who are not banned, in the order in which they were added.

    It refuses anyone but the group's GM, its members and admins with `NO_SUCH_GROUP`.
    """

    actor: Actor | None
    group_id: UUID


class GetGroup(IdempotentRequest[GroupDetails], frozen=True):
    """This and the requests below refuse all but the group's GM and admins: `NO_SUCH_GROUP`."""

    actor: Actor
    group_id: UUID


class MakeGroup(IdempotentRequest[UUID], frozen=True):
    """If the actor already keeps a group of that name that is not archived, the reply is its id."""

    actor: Actor
    name: str


class RenameGroup(Request[None], frozen=True):
    actor: Actor
    group_id: UUID
    name: str


class SetGroupArchived(Request[None], frozen=True):
    """An archived group takes no new members and gives out no logins."""

    actor: Actor
    group_id: UUID
    is_archived: bool


class EraseGroup(Request[None], frozen=True):
    actor: Actor
    group_id: UUID
    accounts_to_delete: int
    """The number that the actor agreed to. Any other than the true one is refused."""


class AddMembers(Request[AddedMembers], frozen=True):
    """Make a player and a card for each name, or for none. A refusal lists names, one to a line.

    Each present member accounts for one name of the list, so a list can be sent twice.
    """

    actor: Actor
    group_id: UUID
    names: tuple[str, ...]
    known_member_count: int | None = None
    """While the group has exactly this many members, every name is taken for a new person."""


class AddKnownMembers(Request[None], frozen=True):
    """Add people who are in another of the actor's groups."""

    actor: Actor
    group_id: UUID
    player_ids: frozenset[UUID]


class RemoveMember(Request[None], frozen=True):
    actor: Actor
    group_id: UUID
    player_id: UUID
    deletes_account: bool = False
    """Allowed only for a member who exists only for this group."""


class ReplaceCards(Request[list[NewCard]], frozen=True):
    """The old cards stop working, and their members are logged out everywhere."""

    actor: Actor
    group_id: UUID
    player_id: UUID | None = None
    """None means every member to whom the actor may give a login."""


class LetDeviceIn(Request[None], frozen=True):
    """Log in, as this member, the browser that shows the code."""

    actor: Actor
    group_id: UUID
    player_id: UUID
    code: str
