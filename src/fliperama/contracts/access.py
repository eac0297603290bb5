"""Who may come in: the access policy, banned browsers, big screens, and the care of accounts."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.messages import IdempotentRequest, Request, Update

ACCESS_TOPIC = "access"
ACCOUNTS_PER_PAGE = 25


class Ban(Struct, frozen=True):
    """A banned player has used this browser, so it may not make a guest or an account."""

    cookie: str
    """The value of the cookie that keeps the ban after the player's login has gone."""
    can_log_out: bool
    """Whether the browser still has the login of a banned account."""


class Screen(Struct, frozen=True):
    """A browser that has opened a big screen's link. It may only watch one event."""

    link_id: str
    """Other services treat it like a login's id."""
    viewer_id: UUID
    """No player has it. It differs between browsers that share a link."""
    event: str
    page: str
    """The path of the page that shows the event."""

    def as_spectator(self) -> Actor:
        return Actor(self.viewer_id, self.link_id, name="", is_guest=True, role=Role.SPECTATOR)


class Stranger(Struct, frozen=True):
    """What is known about a browser that has no login which counts."""

    is_arcade_closed: bool
    ban: Ban | None
    screen: Screen | None


class InspectStranger(IdempotentRequest[Stranger], frozen=True):
    """Asked when a browser has no login cookie, or `Identify` has replied None."""

    login_cookie: str = ""
    ban_cookie: str = ""
    screen_cookie: str = ""


class IsArcadeClosed(IdempotentRequest[bool], frozen=True):
    """Whether both guests and sign-ups are off, so that strangers may see nothing."""


class ArcadeClosed(Update, frozen=True):
    """Closes strangers' sockets."""


class AccessRules(Struct, frozen=True):
    admits_guests: bool
    admits_signups: bool
    trusts_network: bool


class GetAccessRules(IdempotentRequest[AccessRules], frozen=True):
    actor: Actor


class ChangeAccessRules(Request[AccessRules], frozen=True):
    """For admins. None leaves a rule as it is."""

    actor: Actor
    admits_guests: bool | None = None
    admits_signups: bool | None = None
    trusts_network: bool | None = None


class ScreenLinkInfo(Struct, frozen=True):
    id: str
    event: str
    title: str
    """The event's name when the link was made."""
    maker_id: UUID
    expires_at: datetime


class NewScreenLink(Struct, frozen=True):
    link: ScreenLinkInfo
    path: str
    """It has the secret, which is not stored."""


class MakeScreenLink(Request[NewScreenLink], frozen=True):
    """For the event's GM, and admins."""

    actor: Actor
    event: str


class ListScreenLinks(IdempotentRequest[list[ScreenLinkInfo]], frozen=True):
    """A GM's own, or all of them for an admin. Newest first."""

    actor: Actor


class WithdrawScreenLink(Request[None], frozen=True):
    actor: Actor
    link_id: str


class AccountInfo(Struct, frozen=True):
    """A player as admins see them."""

    id: UUID
    name: str
    unique_name: str
    email: str
    role: Role
    is_guest: bool
    is_banned: bool


class AccountPage(Struct, frozen=True):
    accounts: list[AccountInfo]
    number: int
    pages: int


class NewAccount(Struct, frozen=True):
    account: AccountInfo
    reset_path: str
    """Where its owner sets a password."""


class SearchAccounts(IdempotentRequest[AccountPage], frozen=True):
    """For admins. It finds guests too, by any part of a name or an e-mail address."""

    actor: Actor
    query: str = ""
    page: int = 1


class AddAccount(Request[NewAccount], frozen=True):
    """For admins. The account has no e-mail address and no password."""

    actor: Actor
    name: str
    role: Role = Role.PLAYER


class AccountChange(Request[None], frozen=True):
    """Something that an admin does to one player."""

    actor: Actor
    player_id: UUID


class GetAccount(IdempotentRequest[AccountInfo], frozen=True):
    actor: Actor
    player_id: UUID


class MakeResetLink(Request[str], frozen=True):
    """Replies with the link's path."""

    actor: Actor
    player_id: UUID


class RenameAccount(AccountChange, frozen=True):
    name: str
    """The new unique name."""


class SetRole(AccountChange, frozen=True):
    role: Role


class TurnOffTotp(AccountChange, frozen=True):
    pass


class RemovePicture(AccountChange, frozen=True):
    pass


class DeleteAccount(AccountChange, frozen=True):
    """It deletes a guest too. Admins delete their own accounts in their settings."""
