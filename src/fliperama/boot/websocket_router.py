"""Decides who may open a WebSocket, and takes those connections over from uvicorn for picows.

Through ASGI, each frame would cost a task switch and a pass through a parser written in Python.
"""

import logging
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import parse_qs

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from picows import (
    WSAutoPingStrategy,
    WSUpgradeRequest,
    WSUpgradeResponse,
    WSUpgradeResponseWithListener,
)
from picows.picows import WSProtocol  # type: ignore[attr-defined]
from uvicorn import Config
from uvicorn.middleware.proxy_headers import _TrustedHosts
from uvicorn.server import ServerState

from fliperama.boot.metrics import SOCKETS
from fliperama.boot.websocket_connection import MAX_FRAME_BYTES, WebSocketConnection
from fliperama.contracts.sockets import Endpoint

SOCKETS_PER_ADDRESS = 5000
HANDSHAKE_S = 5
HEARTBEAT_S = 20
READ_BUFFER_BYTES = 2048

logger = logging.getLogger(__name__)
# picows reports each bad frame as an error. `WebSocketConnection` logs what is a fault of ours.
_unheard = logging.getLogger("picows")
_unheard.setLevel(logging.CRITICAL)


class WebSocketRouter:
    def __init__(self, endpoints: Mapping[str, Endpoint]) -> None:
        """`endpoints` are keyed by the first part of their path."""
        self._endpoints = endpoints
        self._open: Counter[str] = Counter()
        self._gauges = {name: SOCKETS.labels(name) for name in endpoints}

    def take_over(self, config: Config, server_state: ServerState, **_: object) -> "Handshake":
        """uvicorn calls this in place of a WebSocket protocol of its own."""

        def answer(
            request: WSUpgradeRequest,
        ) -> WebSocketConnection | WSUpgradeResponseWithListener:
            try:
                peer = handshake.transport.underlying_transport.get_extra_info("peername")[0]
                address = _address_of(request, peer, _proxies_of(config))
                line = self._admit(request, address, server_state.connections)
            except Exception:
                logger.exception("A socket could not be admitted")
                raise
            return line or WSUpgradeResponseWithListener(
                WSUpgradeResponse.create_error_response(403), None
            )

        handshake = Handshake(answer)
        return handshake

    def _admit(
        self, request: WSUpgradeRequest, address: str, everyone: set[Any]
    ) -> WebSocketConnection | None:
        path, _, query = request.path.decode("latin-1").partition("?")
        name, _, rest = path[1:].partition("/")
        endpoint = self._endpoints.get(name)
        is_crowded = self._open[address] >= SOCKETS_PER_ADDRESS
        if not endpoint or not _is_our_origin(request) or is_crowded:
            return None
        ticket = parse_qs(query).get("ticket", [""])[0]

        def count(line: WebSocketConnection, is_open: bool) -> None:
            (everyone.add if is_open else everyone.remove)(line)
            self._gauges[name].inc(1 if is_open else -1)
            self._open[address] += 1 if is_open else -1
            if not self._open[address]:
                del self._open[address]

        return WebSocketConnection(lambda socket: endpoint(socket, rest, ticket), count)


class Handshake(WSProtocol):  # type: ignore[misc]
    """picows's protocol, for a connection whose request uvicorn has already read."""

    def __init__(self, answer: object) -> None:
        super().__init__(
            host_port=None,
            ws_path=None,
            is_client_side=False,
            ws_listener_factory=answer,
            logger=logging.LoggerAdapter(_unheard),  # Of a logger, it makes a copy for each socket.
            disconnect_on_exception=True,
            websocket_handshake_timeout=HANDSHAKE_S,
            enable_auto_ping=True,
            auto_ping_idle_timeout=HEARTBEAT_S,
            auto_ping_reply_timeout=HEARTBEAT_S,
            auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
            enable_auto_pong=False,
            max_frame_size=MAX_FRAME_BYTES,
            extra_headers=None,
            read_buffer_init_size=READ_BUFFER_BYTES,
        )

    def data_received(self, request: bytes) -> None:
        while request and not self.transport.underlying_transport.is_closing():
            buffer = self.get_buffer(len(request))
            size = min(len(buffer), len(request))
            buffer[:size], request = request[:size], request[size:]
            self.buffer_updated(size)


@cache
def _proxies_of(config: Config) -> _TrustedHosts:
    return _TrustedHosts(config.forwarded_allow_ips)


def _address_of(request: WSUpgradeRequest, peer: str, proxies: _TrustedHosts) -> str:
    """By the rule that uvicorn has for pages."""
    forwarded = ", ".join(request.headers.getall("X-Forwarded-For", ()))
    return (peer in proxies and proxies.get_trusted_client_address(forwarded)[0]) or peer


def _is_our_origin(request: WSUpgradeRequest) -> bool:
    """Programs send no `Origin`. They have no cookies to abuse either, and still need a ticket."""
    origin, host = request.headers.get("Origin"), request.headers.get("Host", "")
    if origin is None or origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    is_same = origin in (f"http://{host}", f"https://{host}")
    return is_same and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
