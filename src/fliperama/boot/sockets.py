"""Carries the services' WebSockets over ASGI, and guards each against a misbehaving client."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import parse_qs

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from fliperama.boot.metrics import SOCKETS
from fliperama.boot.protocol import Receive, Scope, Send, header
from fliperama.contracts.sockets import Close, Endpoint, Listener

LARGEST_FRAME_BYTES = 1024
MESSAGES_PER_SECOND = 150
MESSAGE_BURST = 300
LONGEST_QUEUE = 1000
SOCKETS_AN_ADDRESS = 2000
FAREWELL_S = 2


class QueuedSocket:
    """Sending never waits for the client. One that stops reading is dropped."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._queue: asyncio.Queue[str | Close] = asyncio.Queue()
        self.is_closed = False
        self.reader: asyncio.Task[None] | None = None

    def send(self, text: str) -> None:
        if self._queue.qsize() >= LONGEST_QUEUE:
            self.close(Close.RETRY)
        if not self.is_closed:
            self._queue.put_nowait(text)

    def close(self, code: Close) -> None:
        if not self.is_closed:
            self.is_closed = True
            self._queue.put_nowait(code)
            if self.reader:
                self.reader.cancel()

    async def write(self) -> None:
        # uvicorn raises one or the other when the client has gone, depending on the moment.
        with suppress(OSError, RuntimeError):
            while isinstance(item := await self._queue.get(), str):
                await self._send({"type": "websocket.send", "text": item})
            await self._send({"type": "websocket.close", "code": item.value, "reason": item.name})


class Sockets:
    def __init__(self, endpoints: Mapping[str, Endpoint]) -> None:
        """`endpoints` are keyed by the first part of their path."""
        self._endpoints = endpoints
        self._open: Counter[str] = Counter()
        self._gauges = {name: SOCKETS.labels(name) for name in endpoints}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        name, _, rest = scope["path"][1:].partition("/")
        endpoint = self._endpoints.get(name)
        address = scope["client"][0]
        if not endpoint or not is_our_origin(scope) or self._open[address] >= SOCKETS_AN_ADDRESS:
            await send({"type": "websocket.close"})  # Before the handshake, this is HTTP 403.
            return
        self._open[address] += 1
        self._gauges[name].inc()
        try:
            await send({"type": "websocket.accept"})
            ticket = parse_qs(scope["query_string"].decode("latin-1")).get("ticket", [""])[0]
            await _serve(endpoint, rest, ticket, receive, QueuedSocket(send))
        finally:
            self._gauges[name].dec()
            self._open[address] -= 1
            if not self._open[address]:
                del self._open[address]


def is_our_origin(scope: Scope) -> bool:
    """Programs send no `Origin`. They have no cookies to abuse either, and still need a ticket."""
    origin, host = header(scope, b"origin"), header(scope, b"host") or ""
    if origin is None or origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    is_same = origin in (f"http://{host}", f"https://{host}")
    return is_same and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)


async def _serve(
    endpoint: Endpoint, path: str, ticket: str, receive: Receive, socket: QueuedSocket
) -> None:
    writer = asyncio.create_task(socket.write())
    listener = None
    try:
        listener = await endpoint(socket, path, ticket)
        if listener and not socket.is_closed:
            socket.reader = asyncio.create_task(_read(receive, socket, listener))
            await asyncio.wait([socket.reader])
            if not socket.reader.cancelled():
                socket.reader.result()
    finally:
        socket.close(Close.RETRY)
        if listener:
            listener.closed()
        with suppress(TimeoutError):
            await asyncio.wait_for(writer, FAREWELL_S)


async def _read(receive: Receive, socket: QueuedSocket, listener: Listener) -> None:
    credit, counted_at = float(MESSAGE_BURST), time.monotonic()
    while not socket.is_closed and (message := await receive())["type"] == "websocket.receive":
        now = time.monotonic()
        credit = min(MESSAGE_BURST, credit + (now - counted_at) * MESSAGES_PER_SECOND) - 1
        counted_at = now
        if credit < 0:
            socket.close(Close.FLOODING)
        elif message.get("text") is None:
            socket.close(Close.MALFORMED)
        else:
            listener.received(message["text"])
