"""The signed ticket that lets a browser open a match's socket."""

from uuid import UUID

import msgspec
from django.core import signing
from msgspec import Struct, field

from fliperama.services.matches.clock import wall_ms

LIFETIME_S = 30
SALT = "fliperama.matches.ticket"


class MatchTicket(Struct, frozen=True, array_like=True):
    match_id: UUID
    player_id: UUID
    login_id: str
    may_play: bool = True
    """Whether the holder may take a seat, as a substitute for example."""
    only_leaves: bool = False
    """Whether the socket is opened only to give the match up."""
    issued_ms: float = field(default_factory=wall_ms)
    is_host: bool = False
    """Whether the holder may start a raid, and remove people from it."""
    may_cheer: bool = False


def sign(ticket: MatchTicket) -> str:
    return signing.dumps(msgspec.to_builtins(ticket), salt=SALT)


def read(text: str) -> MatchTicket | None:
    """The ticket, or None if it is forged or too old."""
    try:
        return msgspec.convert(signing.loads(text, salt=SALT, max_age=LIFETIME_S), MatchTicket)
    except signing.BadSignature:
        return None
