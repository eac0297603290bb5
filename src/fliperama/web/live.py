"""The socket that tells an open page when something that it shows has changed."""

import asyncio

from django.core import signing

from fliperama import bus
from fliperama.contracts.sockets import Close, Listener, Socket

SALT = "fliperama.web.live"


def ticket_for(topic: str) -> str:
    """A view that may show a thing signs its topic, so the socket has nothing left to check."""
    return signing.Signer(salt=SALT).sign(topic)


async def connect(socket: Socket, _path: str, ticket: str) -> Listener | None:
    try:
        return Subscription(socket, signing.Signer(salt=SALT).unsign(ticket))
    except signing.BadSignature:
        socket.close(Close.BAD_TICKET)
        return None


class Subscription:
    def __init__(self, socket: Socket, topic: str) -> None:
        self._socket = socket
        loop = asyncio.get_running_loop()

        def forward(update: str) -> None:
            loop.call_soon_threadsafe(socket.send, update)

        self._unsubscribe = bus.subscribe(topic, forward)
        # The page fetches again on this too, which covers all that it missed before subscribing.
        socket.send('{"type":"Subscribed"}')

    def received(self, text: str) -> None:
        self._socket.close(Close.MALFORMED)

    def closed(self) -> None:
        self._unsubscribe()
