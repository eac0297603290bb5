"""One WebSocket on picows as a service's `Socket`, guarded against a misbehaving client."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import lru_cache
from secrets import token_hex
from time import monotonic

from picows import WSFrame, WSListener, WSMsgType, WSTransport
from websockets.frames import Frame, Opcode

from fliperama.boot.picows_internals import send_close
from fliperama.bus import tracing
from fliperama.contracts.sockets import CloseCode, Socket, SocketListener

MAX_FRAME_BYTES = 1024
MESSAGES_PER_SECOND = 150
MESSAGE_BURST = 300
MESSAGE_S, BURST_S = 1 / MESSAGES_PER_SECOND, MESSAGE_BURST / MESSAGES_PER_SECOND
MAX_BACKLOG_BYTES = 512 * 1024
LONG_TEXT = 2048
"""A longer text may encode to over 8 KiB, which picows sends with `writelines`. In asyncio's own
loop, early releases of Python 3.12 and 3.13 apply no backlog limit there (CVE-2024-12254)."""
CLOSE_GRACE_S = 2
TOO_BIG = 1009
TEXT = WSMsgType.TEXT

logger = logging.getLogger(__name__)


class WebSocketConnection(WSListener):
    """Sending never waits for the client. A client that stops reading is disconnected."""

    # Beside a compiled base class, slots are much quicker to read than a `__dict__`.
    __slots__ = (
        "_connect",
        "_connecting",
        "_count",
        "_early_messages",
        "_fragments",
        "_is_closed",
        "_listener",
        "_rested_at",
        "_transport",
    )
    _transport: WSTransport

    def __init__(
        self,
        connect: Callable[[Socket], Awaitable[SocketListener | None]],
        count: Callable[["WebSocketConnection", bool], None],
    ) -> None:
        self._connect, self._count = connect, count
        self._is_closed = False
        self._listener: SocketListener | None = None
        self._early_messages: list[str] = []
        """What the client sends while the service is still checking its ticket."""
        self._fragments: bytes | None = None
        self._rested_at = 0.0

    def send(self, text: str) -> None:
        if len(text) > LONG_TEXT:
            self.send_together((text,))
        elif not self._is_closed:
            self._transport.send(TEXT, text.encode())

    def send_together(self, texts: tuple[str, ...]) -> None:
        if not (self._is_closed or self._transport.is_close_frame_sent):
            self._transport.underlying_transport.write(_framed(texts))

    def close(self, code: CloseCode) -> None:
        self._send_close(code, code.name)

    def shutdown(self) -> None:
        """uvicorn calls this as it stops."""
        self.close(CloseCode.RETRY)

    def pause_writing(self) -> None:
        asyncio.get_running_loop().call_soon(self.close, CloseCode.RETRY)

    def resume_writing(self) -> None:
        pass

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        transport.underlying_transport.set_write_buffer_limits(MAX_BACKLOG_BYTES)
        self._count(self, True)
        self._connecting = asyncio.create_task(self._connect_to_service())

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        now = monotonic()
        self._rested_at = (self._rested_at if self._rested_at > now else now) + MESSAGE_S
        try:
            if self._rested_at > now + BURST_S:
                self.close(CloseCode.FLOODING)
                transport.underlying_transport.pause_reading()
            elif (
                frame.payload_size > MAX_FRAME_BYTES
            ):  # picows reports this, but still delivers it.
                self._send_close(TOO_BIG, "")
            elif (
                frame.msg_type == TEXT and frame.fin and self._listener and self._fragments is None
            ):
                self._listener.received(frame.get_payload_as_utf8_text())
            else:
                self._take_other_frame(frame)
        except UnicodeDecodeError:
            self.close(CloseCode.MALFORMED)
        except Exception:
            self._fail()

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._count(self, False)
        self._notify_closed()

    async def _connect_to_service(self) -> None:
        tracing.request_id.set(token_hex(8))
        try:
            self._listener = await self._connect(self)
            if self._is_closed:
                self._notify_closed()
            while self._listener and self._early_messages:
                self._listener.received(self._early_messages.pop(0))
        except Exception:
            self._fail()

    def _take_other_frame(self, frame: WSFrame) -> None:
        kind, payload = frame.msg_type, frame.get_payload_as_bytes()
        if kind == WSMsgType.CLOSE:
            self.close(CloseCode.DONE)
            self._transport.disconnect()
        elif self._is_closed or kind == WSMsgType.PONG:
            return
        elif kind == WSMsgType.PING:
            self._transport.send_pong(payload)
        elif kind == (TEXT if self._fragments is None else WSMsgType.CONTINUATION):
            self._take_fragment(payload, frame.fin)
        else:
            self.close(CloseCode.MALFORMED)

    def _take_fragment(self, fragment: bytes, is_last: bool) -> None:
        whole = (self._fragments or b"") + fragment
        self._fragments = None if is_last else whole
        if len(whole) > MAX_FRAME_BYTES:
            self._send_close(TOO_BIG, "")
        elif is_last:
            (self._listener.received if self._listener else self._early_messages.append)(
                whole.decode()
            )

    def _fail(self) -> None:
        logger.exception("A socket's service failed")
        self.close(CloseCode.RETRY)

    def _send_close(self, code: int, reason: str) -> None:
        if not self._is_closed:
            send_close(self._transport, code, reason)
            # Hanging up at once could reset the connection before the client has read why.
            asyncio.get_running_loop().call_later(CLOSE_GRACE_S, self._transport.disconnect, False)
            self._notify_closed()

    def _notify_closed(self) -> None:
        """Tell the service on the next turn of the loop, as it may be the one that is closing."""
        self._is_closed = True
        if self._listener:
            asyncio.get_running_loop().call_soon(self._listener.closed)
        self._listener = None


@lru_cache(maxsize=16)
def _framed(texts: tuple[str, ...]) -> bytes:
    """The texts as WebSocket frames. Cached, because a match's spectators all get the same ones."""
    return b"".join(Frame(Opcode.TEXT, text.encode()).serialize(mask=False) for text in texts)
