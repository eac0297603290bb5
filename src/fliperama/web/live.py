"""The socket that tells an open page when something that it shows has changed.

The page sends a ticket for each topic that it wants to follow.
"""

from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from fliperama import bus
from fliperama.bus import every
from fliperama.bus.threads import off_loop, subscribe_on_loop
from fliperama.contracts.accounts import IsLoggedIn, login_topic
from fliperama.contracts.messages import Refusal
from fliperama.contracts.social import SeePlayers
from fliperama.contracts.sockets import Close, Listener, Socket
from fliperama.frontend import topics

MOST_TOPICS = 50

_online: dict["Subscriber", UUID] = {}


async def connect(socket: Socket, _path: str, ticket: str) -> Listener | None:
    first = topics.read(ticket)
    if first is None:
        socket.close(Close.BAD_TICKET)
        return None
    subscriber = Subscriber(socket)
    if first.player_id and first.login_id:
        subscriber.end_with(first.login_id)
        if await off_loop(_arrive, first.player_id, first.login_id):
            _online[subscriber] = first.player_id
        else:
            socket.close(Close.LOGGED_OUT)
    subscriber.received(ticket)
    return subscriber


class Subscriber:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self._stops: dict[str, Callable[[], None]] = {}

    def end_with(self, login_id: str) -> None:
        self._follow(login_topic(login_id), lambda _update: self._socket.close(Close.LOGGED_OUT))

    def received(self, text: str) -> None:
        wanted = topics.read(text)
        if wanted is None or len(self._stops) >= MOST_TOPICS:
            self._socket.close(Close.FLOODING if wanted else Close.BAD_TICKET)
            return
        self._follow(wanted.topic, self._socket.send)
        # The page fetches again on this, which covers all that it missed before subscribing.
        self._socket.send('{"type":"Subscribed"}')

    def closed(self) -> None:
        _online.pop(self, None)
        for stop in self._stops.values():
            stop()

    def _follow(self, topic: str, act: Callable[[str], None]) -> None:
        if topic not in self._stops:
            self._stops[topic] = subscribe_on_loop(topic, act)


@every(seconds=10)
def report_who_is_online() -> None:
    with suppress(Refusal):
        bus.ask(SeePlayers(frozenset(_online.copy().values())))


def _arrive(player_id: UUID, login_id: str) -> bool:
    if not bus.ask(IsLoggedIn(login_id)):
        return False
    with suppress(Refusal):
        bus.ask(SeePlayers(frozenset({player_id})))
    return True
