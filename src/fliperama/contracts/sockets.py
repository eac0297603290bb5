"""A WebSocket as services see it, whichever server library carries it."""

from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import NamedTuple, Protocol


class CloseCode(IntEnum):
    """Why the server closed a socket. `match/socket.js` lists the codes that are final."""

    DONE = 1000
    RETRY = 4000
    """The server is stopping or failed, or the socket went silent or stopped reading."""
    BAD_TICKET = 4001
    """The client should try again with a fresh ticket."""
    MALFORMED = 4002
    FLOODING = 4003
    NOT_YOUR_SEAT = 4004
    REPLACED = 4005
    """The same player has opened a newer socket."""
    LOGGED_OUT = 4006
    FULL = 4007
    """The match has no room for another spectator."""
    BUSY = 4008
    """The node is full. The client should try again in a few seconds."""


class Socket(Protocol):
    """The sending side of a WebSocket. No method waits, and all do nothing once it is closed."""

    def send(self, text: str) -> None: ...

    def send_together(self, texts: tuple[str, ...]) -> None:
        """Send several messages in one write, at about the cost of one."""

    def close(self, code: CloseCode) -> None: ...


class SocketListener(Protocol):
    """What a service does with a socket's messages, and when the socket closes."""

    @property
    def received(self) -> Callable[[str], None]: ...

    def closed(self) -> None: ...


class Handshake(NamedTuple):
    """The request that opened a socket."""

    path: str
    """What follows the endpoint's name."""
    query: dict[str, str]
    cookies: dict[str, str]


Endpoint = Callable[[Socket, Handshake], Awaitable[SocketListener | None]]
"""Takes a new socket. Returns None if it closed the socket."""
