"""The messages of the `accounts` service: who a visitor is, their role, and their logins."""

from enum import IntEnum, StrEnum
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.messages import (
    Event,
    IdempotentRequest,
    LeafRequest,
    Reason,
    Refusal,
    Request,
    Update,
)

BOT_LABEL = " [BOT]"
"""Appended to a bot account's name. Players cannot fake it, since names may not have brackets."""
MAX_NAME_LENGTH = 60
"""Of a display name."""
NAMES_TOPIC = "names"
PICTURES_PATH = "/accounts/pictures/"
"""Where uploaded avatars are served. They are the same for every visitor."""


class Role(IntEnum):
    """Each role has all the permissions of the lower ones."""

    SPECTATOR = 0
    PLAYER = 1
    GM = 2
    ADMIN = 3


class NameRule(StrEnum):
    """Whose own names are shown, from the most to the fewest. The rest go by made-up ones."""

    ANY = "any"
    APPROVED = "approved"
    MADE_UP = "made_up"


class Actor(Struct, frozen=True):
    """The player on whose behalf a request is made."""

    player_id: UUID
    login_id: str
    """The id of a browser's login, or of a program's token."""
    name: str
    is_guest: bool
    role: Role = Role.PLAYER
    is_bot: bool = False
    unique_name: str = ""
    """The name by which they log in and are looked up. `name` is what they are called."""

    @property
    def has_own_name(self) -> bool:
        return not self.is_guest or self.name != self.unique_name

    def require(self, role: Role) -> None:
        if self.role < role:
            raise Refusal(Reason.NOT_ALLOWED)


class GuestLogin(Struct, frozen=True):
    """A new guest, and the session cookie to set in their browser."""

    actor: Actor
    cookie: str


class Identify(IdempotentRequest[Actor | None], frozen=True):
    """Who a session cookie belongs to. None if its login has ended or is not allowed in."""

    cookie: str


class IdentifyToken(IdempotentRequest[Actor], frozen=True):
    """Who an API token belongs to. This counts against the token's rate limit."""

    secret: str


class AdmitGuest(Request[GuestLogin], frozen=True):
    """Create a guest and log them in. The IP address is for the rate limit."""

    address: str
    display_name: str = ""
    made_up_name: str = ""
    """One from `made_up_name` that they were shown. They get it if it is still free."""


class ChooseName(Request[None], frozen=True):
    """Set what the actor is called. With an empty name, they go by their unique one."""

    actor: Actor
    display_name: str


class AreGuestsAdmitted(IdempotentRequest[bool], frozen=True):
    pass


class LookUpNames(IdempotentRequest[dict[UUID, str]], frozen=True):
    """What to call players who are shown together. Those of one name get a number in brackets.

    A bot's name ends in its label. A deleted player is absent from the reply.
    """

    player_ids: frozenset[UUID]
    rule: NameRule = NameRule.ANY
    """An event's own rule. The arcade's applies too."""


class SetExtensions(IdempotentRequest[None], frozen=True):
    """A bot says which extensions of the games' rules it can play."""

    actor: Actor
    extensions: frozenset[str]


class RequireExtensions(LeafRequest[None], frozen=True):
    """Refuses if a bot among the players has not said that it knows all of these."""

    player_ids: frozenset[UUID]
    extensions: frozenset[str]


class LookUpUniqueNames(IdempotentRequest[dict[UUID, str]], frozen=True):
    """The names for `FindPlayer`. Someone whose own name is not shown has their made-up one."""

    player_ids: frozenset[UUID]
    rule: NameRule = NameRule.ANY


class LookUpAvatars(IdempotentRequest[dict[UUID, str]], frozen=True):
    """The URL of each player's avatar, which browsers cache. A deleted player has one too."""

    player_ids: frozenset[UUID]


class FindPlayer(Request[UUID], frozen=True):
    """Find a player by their unique name, in any case, with or without `BOT_LABEL`.

    A display name works too, if only one player has it or it comes with its number.
    """

    name: str


class FindPlayers(Request[dict[str, UUID]], frozen=True):
    """Like `FindPlayer` for many names, keyed by each as it was given. Unknown ones are absent."""

    names: frozenset[str]


class FindRegisteredPlayers(Request[frozenset[UUID]], frozen=True):
    """Those of the players who are neither guests nor deleted."""

    player_ids: frozenset[UUID]


class ListAdmins(Request[list[UUID]], frozen=True):
    pass


class IsLoggedIn(IdempotentRequest[bool], frozen=True):
    login_id: str


class LookUpRoles(IdempotentRequest[dict[str, Role]], frozen=True):
    """The role of each login's player. A login that has ended or is not allowed in is absent."""

    login_ids: frozenset[str]


class OfferSetup(Request[str | None], frozen=True):
    """The path of a new link that makes the first admin, or None if there is an admin."""


class PlayerDeleted(Event, frozen=True):
    """Every service deletes its data about the player."""

    player_id: UUID


class PlayerBanned(Event, frozen=True):
    """The player loses their places in rooms and tournaments."""

    player_id: UUID


class GuestLoggedIn(Event, frozen=True):
    """A guest has logged in and agreed to merge. Each service moves their data to the account.

    Consumers ignore an event whose two ids are equal, which some stored events have.
    """

    guest_id: UUID
    player_id: UUID


class NamesChanged(Update, frozen=True):
    """A player whom open pages may be showing is now called something else."""


class LoginEnded(Update, frozen=True):
    """Closes the sockets that a login or a token has open."""


def login_topic(login_id: str) -> str:
    return f"login.{login_id}"


def player_topic(player_id: UUID) -> str:
    """Every page that the player has open subscribes to this topic."""
    return f"player.{player_id}"
