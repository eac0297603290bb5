"""Passes a match's messages on to its spectators, so that no number of them delays a player.

They watch a little behind play. So they are served a few at a time, between the players' inputs,
and each gets all that has gathered for it in one write.
"""

import asyncio
from collections import deque

from fliperama.contracts.sockets import CloseCode, Socket

BATCH_SIZE = 50
GATHER_S = 0.04


class Spectators:
    def __init__(self) -> None:
        self._waiting: deque[SpectatorSocket] = deque()
        self._is_serving = False

    def call(self, place: "SpectatorSocket") -> None:
        self._waiting.append(place)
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
    """A spectator's socket, on which messages wait their turn."""

    def __init__(self, socket: Socket, stands: Spectators) -> None:
        self._socket, self._stands = socket, stands
        self._gathered: tuple[str, ...] = ()

    def send(self, text: str) -> None:
        if not self._gathered:
            self._stands.call(self)
        self._gathered += (text,)

    def flush(self) -> None:
        if self._gathered:
            self._socket.send_together(self._gathered)
            self._gathered = ()

    def close(self, code: CloseCode) -> None:
        self.flush()
        self._socket.close(code)
