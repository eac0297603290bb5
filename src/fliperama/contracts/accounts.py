"""Who is asking: guests, registered players and their logins."""

from uuid import UUID

from msgspec import Struct

from fliperama.contracts.messages import Event, Request, Update


class Actor(Struct, frozen=True):
    player_id: UUID
    login_id: str
    name: str
    is_guest: bool


class Admission(Struct, frozen=True):
    actor: Actor
    cookie: str


class Identify(Request[Actor | None], frozen=True):
    cookie: str


class AdmitGuest(Request[Admission], frozen=True):
    address: str


class LookUpNames(Request[dict[UUID, str]], frozen=True):
    player_ids: frozenset[UUID]


class GuestLoggedIn(Event, frozen=True):
    """The ids are equal if the guest has just registered."""

    guest_id: UUID
    player_id: UUID


class LoginEnded(Update, frozen=True):
    pass


def login_topic(login_id: str) -> str:
    return f"login.{login_id}"
