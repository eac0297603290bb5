"""All that we use of uvicorn that it does not document.

uvicorn is pinned for the sake of this file, and `tests/boot/test_library_internals.py` checks it.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

FIRST_REQUEST_S = 30
HAND_OVER_S = 15


class UvicornServer(uvicorn.Server):
    """Awaits `hand_over` before it closes any socket, for which uvicorn has no hook."""

    def __init__(self, options: uvicorn.Config, hand_over: Callable[[], Awaitable[None]]) -> None:
        super().__init__(options)
        self._hand_over = hand_over

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        with suppress(TimeoutError):  # The database may be gone. Leases then run out by themselves.
            await asyncio.wait_for(self._hand_over(), HAND_OVER_S)
        await super().shutdown(sockets)


class HttpProtocol(HttpToolsProtocol):
    """Drops a connection that makes no request, which uvicorn would keep for good."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._first_request = self.loop.call_later(FIRST_REQUEST_S, transport.abort)

    def on_headers_complete(self) -> None:
        self._first_request.cancel()
        super().on_headers_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._first_request.cancel()
        super().connection_lost(exc)


def websocket_protocol(accept: Callable[[uvicorn.Config, set[Any]], object]) -> Any:
    """Returns a value for uvicorn's `ws` option that has `accept` make each socket's protocol.

    uvicorn gives that protocol the request again through `data_received`. `accept` also gets the
    set of open connections: as uvicorn stops, it calls `shutdown()` on each, and waits for the set
    to empty.
    """

    def create(config: uvicorn.Config, server_state: ServerState, **_: object) -> object:
        return accept(config, server_state.connections)

    return create
