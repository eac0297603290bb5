"""All that we use of picows that it does not document. Its own server cannot share a port.

picows is pinned for the sake of this file, and `tests/boot/test_library_internals.py` checks it.
"""

import logging
from collections.abc import Callable
from typing import Any, cast

from picows import WSAutoPingStrategy, WSTransport, WSUpgradeRequest
from picows.picows import WSProtocol  # type: ignore[attr-defined]

HANDSHAKE_S = 5
HEARTBEAT_S = 20
READ_BUFFER_BYTES = 2048

# picows logs each bad frame as an error. `WebSocketConnection` logs the faults that are ours.
_silent_logger = logging.getLogger("picows")
_silent_logger.setLevel(logging.CRITICAL)


class UpgradeProtocol(WSProtocol):  # type: ignore[misc]
    """picows's protocol, for a connection whose request uvicorn has already read."""

    def __init__(self, answer: Callable[[WSUpgradeRequest, str], object], max_frame_bytes: int):
        """`answer` gets the request and the peer's address. It returns a listener or a refusal."""
        super().__init__(
            host_port=None,
            ws_path=None,
            is_client_side=False,
            ws_listener_factory=lambda request: answer(request, self._peer_address()),
            # Given a plain logger, picows would make a child logger for each socket.
            logger=logging.LoggerAdapter(_silent_logger),
            disconnect_on_exception=True,
            websocket_handshake_timeout=HANDSHAKE_S,
            enable_auto_ping=True,
            auto_ping_idle_timeout=HEARTBEAT_S,
            auto_ping_reply_timeout=HEARTBEAT_S,
            auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
            enable_auto_pong=False,
            max_frame_size=max_frame_bytes,
            extra_headers=None,
            read_buffer_init_size=READ_BUFFER_BYTES,
        )

    def data_received(self, request: bytes) -> None:
        """uvicorn passes the request on in this way, but picows reads only from its own buffer."""
        while request and not self.transport.underlying_transport.is_closing():
            buffer = self.get_buffer(len(request))
            size = min(len(buffer), len(request))
            buffer[:size], request = request[:size], request[size:]
            self.buffer_updated(size)

    def _peer_address(self) -> str:
        return str(self.transport.underlying_transport.get_extra_info("peername")[0])


def send_close(transport: WSTransport, code: int, reason: str) -> None:
    """picows declares an enum of the standard close codes, but sends any number."""
    transport.send_close(cast(Any, code), reason.encode())
