"""An event loop for Windows that goes on listening after a connection fails to be accepted.

asyncio's Proactor loop closes the listening socket after one failed accept, which a phone that
leaves the Wi-Fi can cause. The selector loop is no alternative: it holds only 512 sockets.
"""

import asyncio
import socket
from typing import Any

RETRY_S = 0.01
"""Keeps a failure that lasts, such as a lack of buffers, from taking a whole core."""


def new_loop() -> asyncio.AbstractEventLoop:
    windows: Any = asyncio  # It has these two classes only on Windows.

    class Proactor(windows.IocpProactor):  # type: ignore[misc]
        def accept(self, listener: socket.socket) -> asyncio.Task[Any]:
            return loop.create_task(self._accept_one(listener))

        async def _accept_one(self, listener: socket.socket) -> Any:
            while True:
                try:
                    return await super().accept(listener)
                except OSError:
                    if listener.fileno() == -1:  # The server has closed it.
                        raise
                    await asyncio.sleep(RETRY_S)

    loop: asyncio.AbstractEventLoop = windows.ProactorEventLoop(Proactor())
    return loop
