"""Who is asking: guests, registered players and their logins."""

from enum import IntEnum
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.messages import (
    Event,
    IdempotentRequest,
    Refusal,
    RefusalReason,
    Request,
    Update,
)

BOT_LABEL = " [BOT]"
"""Ends the name of a bot account. No chosen name has brackets."""


class Role(IntEnum):
    """Each may do all that those before it may."""

    SPECTATOR = 0
    PLAYER = 1
    GM = 2
    ADMIN = 3


class Actor(Struct, frozen=True):
    player_id: UUID
    login_id: str
    """The id of a browser's login, or of a program's token."""
    name: str
    is_guest: bool
    role: Role = Role.PLAYER
    is_bot: bool = False

    def require(self, role: Role) -> None:
        if self.role < role:
            raise Refusal(RefusalReason.NOT_ALLOWED)


class GuestLogin(Struct, frozen=True):
    actor: Actor
    cookie: str


class Identify(IdempotentRequest[Actor | None], frozen=True):
    cookie: str


class Ban(Struct, frozen=True):
    is_of_a_guest: bool


class FindBan(IdempotentRequest[Ban | None], frozen=True):
    """The ban, if one is the reason that a cookie identifies nobody."""

    cookie: str


class IdentifyToken(IdempotentRequest[Actor], frozen=True):
    """Counts as one request against the token's rate limit."""

    secret: str


class AdmitGuest(Request[GuestLogin], frozen=True):
    address: str


class AreGuestsAdmitted(IdempotentRequest[bool], frozen=True):
    pass


class LookUpNames(IdempotentRequest[dict[UUID, str]], frozen=True):
    """A bot's name ends in its label. A deleted player is absent from the reply."""

    player_ids: frozenset[UUID]


class FindPlayer(Request[UUID], frozen=True):
    """By the name of a registered player or a guest, in any letter case, labelled or not."""

    name: str


class FindPlayers(Request[dict[str, UUID]], frozen=True):
    """As `FindPlayer`, keyed by each name as it was given. An unknown one is absent."""

    names: frozenset[str]


class FindRegisteredPlayers(Request[frozenset[UUID]], frozen=True):
    """Those of the players who are neither guests nor deleted."""

    player_ids: frozenset[UUID]


class ListAdmins(Request[list[UUID]], frozen=True):
    pass


class IsLoggedIn(IdempotentRequest[bool], frozen=True):
    login_id: str


class OfferSetup(Request[str | None], frozen=True):
    """The path of a new link that makes the first admin, or None if there is an admin."""


class PlayerDeleted(Event, frozen=True):
    """Every service forgets them."""

    player_id: UUID


class PlayerBanned(Event, frozen=True):
    """They give up their places in rooms and tournaments."""

    player_id: UUID


class GuestLoggedIn(Event, frozen=True):
    """A guest has logged in to an account, and agreed to merge: all that they had goes to it.

    Nothing is to be done if the ids are equal, as they are in some stored events.
    """

    guest_id: UUID
    player_id: UUID


class LoginEnded(Update, frozen=True):
    pass


def login_topic(login_id: str) -> str:
    return f"login.{login_id}"


def player_topic(player_id: UUID) -> str:
    """Every page that the player has open follows this."""
    return f"player.{player_id}"
