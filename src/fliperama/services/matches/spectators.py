"""Passes a match's messages on to its spectators, so that no number of them delays a player.

Spectators watch a little behind play, so they can be served a few at a time, between the players'
inputs. Each gets all its pending messages in one write.
"""

import asyncio
from collections import deque

from fliperama.contracts.sockets import CloseCode, Socket

BATCH_SIZE = 50
GATHER_S = 0.04


class Spectators:
    """The queue of a match's spectators who have messages pending."""

    def __init__(self) -> None:
        self._waiting: deque[SpectatorSocket] = deque()
        self._is_serving = False

    def enqueue(self, spectator: "SpectatorSocket") -> None:
        self._waiting.append(spectator)
        if not self._is_serving:
            self._is_serving = True
            asyncio.get_running_loop().call_later(GATHER_S, self._serve)

    def _serve(self) -> None:
        for _ in range(min(BATCH_SIZE, len(self._waiting))):
            self._waiting.popleft().flush()
        self._is_serving = bool(self._waiting)
        if self._is_serving:
            asyncio.get_running_loop().call_soon(self._serve)


class SpectatorSocket:
    """Wraps a spectator's socket, and holds its messages until the queue reaches it."""

    def __init__(self, socket: Socket, spectators: Spectators) -> None:
        self._socket, self._spectators = socket, spectators
        self._pending: tuple[str, ...] = ()

    def send(self, text: str) -> None:
        if not self._pending:
            self._spectators.enqueue(self)
        self._pending += (text,)

    def flush(self) -> None:
        if self._pending:
            self._socket.send_together(self._pending)
            self._pending = ()

    def close(self, code: CloseCode) -> None:
        self.flush()
        self._socket.close(code)
