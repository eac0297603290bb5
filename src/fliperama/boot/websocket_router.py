"""Decides who may open a WebSocket, and takes those connections over from uvicorn for picows.

Through ASGI, each frame would cost a task switch and a pass through a parser written in Python.
"""

import logging
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

from django.conf import settings
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host
from picows import WSUpgradeRequest, WSUpgradeResponse, WSUpgradeResponseWithListener
from uvicorn import Config
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from fliperama.boot.metrics import SOCKETS
from fliperama.boot.picows_internals import UpgradeProtocol
from fliperama.boot.websocket_connection import MAX_FRAME_BYTES, WebSocketConnection
from fliperama.contracts.sockets import Endpoint, Handshake

SOCKETS_PER_ADDRESS = 5000

logger = logging.getLogger(__name__)


class WebSocketRouter:
    def __init__(self, endpoints: Mapping[str, Endpoint]) -> None:
        """`endpoints` are keyed by the first part of their path."""
        self._endpoints = endpoints
        self._open: Counter[str] = Counter()
        self._gauges = {name: SOCKETS.labels(name) for name in endpoints}

    def accept(self, config: Config, connections: set[Any]) -> UpgradeProtocol:
        """Make a new socket's protocol. The socket stays in `connections` while it is open."""

        def answer(
            request: WSUpgradeRequest, peer: str
        ) -> WebSocketConnection | WSUpgradeResponseWithListener:
            try:
                admitted = self._admit(request, _client_address(request, peer, config), connections)
            except Exception:
                logger.exception("A socket could not be admitted")
                raise
            return admitted or WSUpgradeResponseWithListener(
                WSUpgradeResponse.create_error_response(403), None
            )

        return UpgradeProtocol(answer, MAX_FRAME_BYTES)

    def _admit(
        self, request: WSUpgradeRequest, address: str, connections: set[Any]
    ) -> WebSocketConnection | None:
        path, _, query = request.path.decode("latin-1").partition("?")
        name, _, rest = path[1:].partition("/")
        endpoint = self._endpoints.get(name)
        is_crowded = self._open[address] >= SOCKETS_PER_ADDRESS
        if not endpoint or not _is_our_origin(request) or is_crowded:
            return None
        cookies = parse_cookie("; ".join(request.headers.getall("Cookie", ())))
        handshake = Handshake(rest, dict(parse_qsl(query)), cookies)

        def count(connection: WebSocketConnection, is_open: bool) -> None:
            (connections.add if is_open else connections.remove)(connection)
            self._gauges[name].inc(1 if is_open else -1)
            self._open[address] += 1 if is_open else -1
            if not self._open[address]:
                del self._open[address]

        return WebSocketConnection(lambda socket: endpoint(socket, handshake), count)


def _client_address(request: WSUpgradeRequest, peer: str, config: Config) -> str:
    """The address that a page would see, from the same middleware that uvicorn runs for pages."""
    forwarded = ", ".join(request.headers.getall("X-Forwarded-For", ()))
    headers = [(b"x-forwarded-for", forwarded.encode("latin-1", "replace"))]
    scope: Any = {"type": "websocket", "client": (peer, 0), "headers": headers}
    with suppress(StopIteration):  # The middleware waits for nothing, so one step completes it.
        _proxy_middleware(config)(scope, None, None).send(None)
    return str(scope["client"][0])


@cache
def _proxy_middleware(config: Config) -> Any:
    async def do_nothing(*_: object) -> None:
        pass

    return ProxyHeadersMiddleware(do_nothing, config.forwarded_allow_ips)


def _is_our_origin(request: WSUpgradeRequest) -> bool:
    """A request with no `Origin` is a program's, which no other site can make a browser send."""
    origin, host = request.headers.get("Origin"), request.headers.get("Host", "")
    if origin is None or origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    is_same = origin in (f"http://{host}", f"https://{host}")
    return is_same and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
