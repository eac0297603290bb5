"""Groups, their members and their login cards. A GM manages their own groups, and an admin all."""

from typing import Annotated
from uuid import UUID

from django.http import HttpResponse
from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts import groups
from fliperama.contracts.messages import Request
from fliperama.frontend.compression import keep_secret
from fliperama.frontend.origins import shared_origin
from fliperama.runtime import card_links
from fliperama.web.api.schemas import Number, ReplySchema, RequestSchema, SingleLine, TokenRequest

router = Router(tags=["Groups"])


class GroupSummary(ReplySchema):
    id: UUID
    name: str
    gm_id: UUID | None
    member_count: int
    is_archived: bool
    may_manage: bool


class GroupMember(ReplySchema):
    id: UUID
    name: str
    """Their display name. Namesakes in the group have a number in brackets."""
    listed_name: str
    """The name that they were added by, if any."""
    is_banned: bool
    may_give_login: bool
    """Whether you may replace their card, or let a device in as them."""
    exists_only_here: bool
    """Whether erasing the group deletes their account."""


class Group(GroupSummary):
    members: list[GroupMember]
    accounts_to_delete: int
    """How many accounts erasing the group deletes."""


class LoginCard(ReplySchema):
    """It cannot be read again."""

    player_id: UUID
    name: str
    code: str
    link: str
    """For a QR code."""


class AddedMembers(ReplySchema):
    cards: list[LoginCard]
    skipped: list[str]
    """The names that the group had already."""
    member_count: int


class GroupName(RequestSchema):
    name: SingleLine


class Archiving(RequestSchema):
    is_archived: bool


class NewMembers(RequestSchema):
    names: Annotated[list[SingleLine], Field(min_length=1, max_length=groups.MAX_MEMBERS)]
    known_member_count: Number | None = None
    """To add namesakes of present members, give the group's member_count."""


class KnownMembers(RequestSchema):
    player_ids: Annotated[list[UUID], Field(max_length=groups.MAX_MEMBERS)]


class DeviceCode(RequestSchema):
    code: SingleLine
    """What the member's device shows at /accounts/device/."""


@router.get("/groups", response=list[GroupSummary])
def list_groups(request: TokenRequest) -> list[GroupSummary]:
    """Those that you keep or belong to."""
    return [GroupSummary.of(group) for group in bus.ask(groups.ListGroups(request.actor))]


@router.post("/groups", response=Group)
def make_group(request: TokenRequest, body: GroupName) -> Group:
    """If you keep a group of that name that is not archived, the reply is that group."""
    return get_group(request, bus.ask(groups.MakeGroup(request.actor, body.name)))


@router.get("/groups/{group_id}", response=Group)
def get_group(request: TokenRequest, group_id: UUID) -> Group:
    group = bus.ask(groups.GetGroup(request.actor, group_id))
    members = [GroupMember.of(member) for member in group.members]
    return Group.of(group.summary, members=members, accounts_to_delete=group.accounts_to_delete)


@router.delete("/groups/{group_id}", response={204: None})
def erase_group(request: TokenRequest, group_id: UUID, accounts_to_delete: Number = 0) -> None:
    """Deletes the members who exist only for it. To confirm, give its accounts_to_delete."""
    bus.ask(groups.EraseGroup(request.actor, group_id, accounts_to_delete))


@router.put("/groups/{group_id}/name", response=Group)
def rename_group(request: TokenRequest, group_id: UUID, body: GroupName) -> Group:
    return _ask(request, group_id, groups.RenameGroup(request.actor, group_id, body.name))


@router.put("/groups/{group_id}/archived", response=Group)
def set_group_archived(request: TokenRequest, group_id: UUID, body: Archiving) -> Group:
    """An archived group takes no new members and gives out no logins."""
    change = groups.SetGroupArchived(request.actor, group_id, body.is_archived)
    return _ask(request, group_id, change)


@router.post("/groups/{group_id}/members", response=AddedMembers)
def add_members(
    request: TokenRequest, response: HttpResponse, group_id: UUID, body: NewMembers
) -> AddedMembers:
    """Makes a player and a card for each name that the group lacks. All are added, or none."""
    names, count = tuple(body.names), body.known_member_count
    added = bus.ask(groups.AddMembers(request.actor, group_id, names, count))
    return AddedMembers.of(added, cards=_cards(request, response, added.cards))


@router.post("/groups/{group_id}/known-members", response=Group)
def add_known_members(request: TokenRequest, group_id: UUID, body: KnownMembers) -> Group:
    """Adds people who are in another of your groups."""
    change = groups.AddKnownMembers(request.actor, group_id, frozenset(body.player_ids))
    return _ask(request, group_id, change)


@router.delete("/groups/{group_id}/members/{player_id}", response=Group)
def remove_group_member(
    request: TokenRequest, group_id: UUID, player_id: UUID, deletes_account: bool = False
) -> Group:
    """Only the account of a member who exists_only_here can be deleted."""
    change = groups.RemoveMember(request.actor, group_id, player_id, deletes_account)
    return _ask(request, group_id, change)


@router.post("/groups/{group_id}/cards", response=list[LoginCard])
def replace_cards(request: TokenRequest, response: HttpResponse, group_id: UUID) -> list[LoginCard]:
    """For every member to whom you may give a login. They are logged out everywhere."""
    return _cards(request, response, bus.ask(groups.ReplaceCards(request.actor, group_id)))


@router.post("/groups/{group_id}/members/{player_id}/card", response=LoginCard)
def replace_card(
    request: TokenRequest, response: HttpResponse, group_id: UUID, player_id: UUID
) -> LoginCard:
    """The old card stops working, and the member is logged out everywhere."""
    cards = bus.ask(groups.ReplaceCards(request.actor, group_id, player_id))
    return _cards(request, response, cards)[0]


@router.post("/groups/{group_id}/members/{player_id}/devices", response={204: None})
def let_device_in(request: TokenRequest, group_id: UUID, player_id: UUID, body: DeviceCode) -> None:
    """Logs in, as this member, the browser that shows the code."""
    bus.ask(groups.LetDeviceIn(request.actor, group_id, player_id, body.code))


def _ask(request: TokenRequest, group_id: UUID, change: Request[None]) -> Group:
    bus.ask(change)
    return get_group(request, group_id)


def _cards(
    request: TokenRequest, response: HttpResponse, cards: list[groups.NewCard]
) -> list[LoginCard]:
    keep_secret(response)
    origin = shared_origin(request)
    return [LoginCard.of(card, link=origin + card_links.path_for(card.code)) for card in cards]
