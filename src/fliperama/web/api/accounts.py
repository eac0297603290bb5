"""What admins do to accounts and to who may come in, and the links of big screens."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts import access
from fliperama.contracts.accounts import Role
from fliperama.frontend.origins import shared_origin
from fliperama.web.api.schemas import (
    Page,
    PageNumber,
    Player,
    PlayerLookup,
    ReplySchema,
    RequestSchema,
    RoleName,
    SingleLine,
    Slug,
    TokenRequest,
)

router = Router(tags=["Accounts and access"])


class Account(ReplySchema):
    id: UUID
    name: str
    """Unique in the arcade. They log in with it."""
    display_name: str
    email: str
    role: RoleName
    is_guest: bool
    is_banned: bool


class ResetLink(ReplySchema):
    reset_link: str
    """Where the account's owner sets a password. It works once, for 2 hours."""


class AddedAccount(ResetLink):
    account: Account


class AccountName(RequestSchema):
    name: SingleLine
    """Up to 24 letters, digits, spaces and . _ - '"""


class AccountRole(RequestSchema):
    role: RoleName


class NewAccount(AccountName):
    role: RoleName = "player"


class AccessRules(ReplySchema):
    admits_guests: bool
    admits_signups: bool
    """With this and admits_guests off, every request needs a token."""
    trusts_network: bool
    """Whether people may choose their own passwords over plain HTTP."""


class AccessRuleChanges(RequestSchema):
    """Those left out stay as they are."""

    admits_guests: bool | None = None
    admits_signups: bool | None = None
    trusts_network: bool | None = None


class ScreenEvent(RequestSchema):
    event: Annotated[str, Field(pattern=r"^[0-9A-Za-z]{1,20}$")]
    """A tournament's code."""


class ScreenLink(ReplySchema):
    id: str
    event: str
    title: str
    maker: Player
    expires_at: datetime


class MadeScreenLink(ScreenLink):
    url: str
    """Open it on the big screen. It is not shown again."""


@router.get("/accounts", response=Page[Account])
def search_accounts(
    request: TokenRequest, q: SingleLine = "", page: PageNumber = 1
) -> Page[Account]:
    """For admins, like all routes under /accounts. q is part of a name or an e-mail address."""
    found = bus.ask(access.SearchAccounts(request.actor, q.strip(), page))
    items = [_account(account) for account in found.accounts]
    return Page[Account](items=items, page=found.number, pages=found.pages)


@router.post("/accounts", response={201: AddedAccount})
def add_account(request: TokenRequest, body: NewAccount) -> AddedAccount:
    made = bus.ask(access.AddAccount(request.actor, body.name, Role[body.role.upper()]))
    return AddedAccount(
        account=_account(made.account), reset_link=shared_origin(request) + made.reset_path
    )


@router.get("/accounts/{player_id}", response=Account)
def get_account(request: TokenRequest, player_id: UUID) -> Account:
    return _account(bus.ask(access.GetAccount(request.actor, player_id)))


@router.delete("/accounts/{player_id}", response={204: None})
def delete_account(request: TokenRequest, player_id: UUID) -> None:
    """Deletes an account or a guest for good, but not the token's own."""
    bus.ask(access.DeleteAccount(request.actor, player_id))


@router.put("/accounts/{player_id}/name", response=Account)
def rename_account(request: TokenRequest, player_id: UUID, body: AccountName) -> Account:
    return _change(request, access.RenameAccount(request.actor, player_id, body.name))


@router.put("/accounts/{player_id}/role", response=Account)
def set_role(request: TokenRequest, player_id: UUID, body: AccountRole) -> Account:
    return _change(request, access.SetRole(request.actor, player_id, Role[body.role.upper()]))


@router.post("/accounts/{player_id}/reset-link", response=ResetLink)
def make_reset_link(request: TokenRequest, player_id: UUID) -> ResetLink:
    path = bus.ask(access.MakeResetLink(request.actor, player_id))
    return ResetLink(reset_link=shared_origin(request) + path)


@router.delete("/accounts/{player_id}/two-step", response=Account)
def turn_off_two_step_login(request: TokenRequest, player_id: UUID) -> Account:
    return _change(request, access.TurnOffTotp(request.actor, player_id))


@router.delete("/accounts/{player_id}/picture", response=Account)
def remove_picture(request: TokenRequest, player_id: UUID) -> Account:
    return _change(request, access.RemovePicture(request.actor, player_id))


@router.get("/access", response=AccessRules)
def get_access_rules(request: TokenRequest) -> AccessRules:
    """For admins."""
    return AccessRules.of(bus.ask(access.GetAccessRules(request.actor)))


@router.patch("/access", response=AccessRules)
def change_access_rules(request: TokenRequest, body: AccessRuleChanges) -> AccessRules:
    """For admins."""
    return AccessRules.of(bus.ask(access.ChangeAccessRules(request.actor, **body.model_dump())))


@router.get("/screen-links", response=list[ScreenLink])
def list_screen_links(request: TokenRequest) -> list[ScreenLink]:
    """A GM's own, or all of them for an admin."""
    links = bus.ask(access.ListScreenLinks(request.actor))
    people = PlayerLookup(link.maker_id for link in links)
    return [ScreenLink.of(link, maker=people.player(link.maker_id)) for link in links]


@router.post("/screen-links", response={201: MadeScreenLink})
def make_screen_link(request: TokenRequest, body: ScreenEvent) -> MadeScreenLink:
    """For the event's GM. The link can only watch that event, for 30 days."""
    made = bus.ask(access.MakeScreenLink(request.actor, body.event))
    maker = PlayerLookup([made.link.maker_id]).player(made.link.maker_id)
    return MadeScreenLink.of(made.link, maker=maker, url=shared_origin(request) + made.path)


@router.delete("/screen-links/{link_id}", response={204: None})
def withdraw_screen_link(request: TokenRequest, link_id: Slug) -> None:
    bus.ask(access.WithdrawScreenLink(request.actor, link_id))


def _change(request: TokenRequest, change: access.AccountChange) -> Account:
    bus.ask(change)
    return get_account(request, change.player_id)


def _account(info: access.AccountInfo) -> Account:
    return Account.of(
        info, name=info.unique_name, display_name=info.name, role=info.role.name.lower()
    )
