"""What travels on a match's socket: JSON arrays whose first item names the message."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0, lt=2**31)]
Phase = Literal["waiting", "paused", "running"]


class Message(Struct, array_like=True, tag=str.lower, forbid_unknown_fields=True):
    pass


# From the browser.


class Act(Message):
    sequence: Count
    seat: Count
    time: Count
    value: int


class Mark(Message):
    """Every input before this time has been sent, for all of the socket's seats."""

    time: Count


class Ping(Message):
    id: Count
    round_trip_ms: Count


class Recover(Message):
    """Asks for `Received`, to learn which inputs an earlier socket failed to deliver."""


class Ready(Message):
    pass


class Pause(Message):
    pass


class Leave(Message):
    pass


class Volunteer(Message):
    """A spectator offers to take the seat of a player who does not come back."""

    is_willing: bool


class Snapshots(Message):
    """For a bot with no copy of the rules: a snapshot is to follow every verdict."""


Command = Ready | Pause | Leave | Volunteer | Snapshots
FromBrowser = Act | Mark | Ping | Recover | Command
decode = msgspec.json.Decoder(FromBrowser).decode

# From the server.


class Snapshot(Message):
    view: object
    frontiers: list[int]
    seat: int
    """Whose timeline the socket follows."""


class Away(Message):
    """The seats whose players are missing."""

    seats: list[int]


class Status(Message):
    phase: Phase
    match_ms: float
    server_ms: float | None
    """When running: the moment at which the clock stood, or will stand, at `match_ms`.

    When waiting for another player: the moment at which their grace runs out.
    """


class Ack(Message):
    """The input as it was applied, which is not always as it was sent."""

    sequence: int
    seat: int
    time: int
    value: int


class Dropped(Message):
    sequence: int


class Received(Message):
    count: int
    """How many inputs of the socket's seats the match has had, on all its sockets."""
    takes_late_inputs: bool
    """Whether the rest still count, if they are sent before `Ready`."""


class Relay(Message):
    seat: int
    time: int
    value: int


class Verdict(Message):
    """Advance to these frontiers, and you will decide what the server decided."""

    frontiers: list[int]


class Echo(Message):
    id: int
    server_ms: float


class Lineup(Message):
    """A substitute has taken a seat."""


class End(Message):
    """The outcome is stored."""


def encode(message: Message) -> str:
    return msgspec.json.encode(message).decode()
