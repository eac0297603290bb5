"""The socket that tells an open page when something that it shows has changed.

The page sends a ticket for each topic that it wants to follow.
"""

from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from fliperama import bus
from fliperama.contracts.accounts import IsLoggedIn, login_topic
from fliperama.contracts.health import RECONNECTED_TOPIC
from fliperama.contracts.messages import Refusal
from fliperama.contracts.social import ReportPresence
from fliperama.contracts.sockets import CloseCode, Socket, SocketListener
from fliperama.frontend import topic_tickets
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.threads import ask_off_loop, subscribe_on_loop

MAX_TOPICS = 50

_online: dict["LivePageSocket", UUID] = {}


async def connect(socket: Socket, _path: str, ticket: str) -> SocketListener | None:
    first = topic_tickets.read(ticket)
    if first is None:
        socket.close(CloseCode.BAD_TICKET)
        return None
    subscriber = LivePageSocket(socket)
    if first.player_id and first.login_id:
        subscriber.close_on_logout(first.login_id)
        try:
            await _mark_online(subscriber, first.player_id, first.login_id)
        except Refusal:
            socket.close(CloseCode.RETRY)
    subscriber.received(ticket)
    return subscriber


class LivePageSocket:
    """One page's socket, and the topics that it follows."""

    def __init__(self, socket: Socket) -> None:
        self.socket = socket
        self._unsubscribers: dict[str, Callable[[], None]] = {}
        self._follow(RECONNECTED_TOPIC, lambda _: self._catch_up())

    def close_on_logout(self, login_id: str) -> None:
        self._follow(login_topic(login_id), lambda _update: self.socket.close(CloseCode.LOGGED_OUT))

    def received(self, text: str) -> None:
        wanted = topic_tickets.read(text)
        if wanted is None or len(self._unsubscribers) > MAX_TOPICS:
            self.socket.close(CloseCode.FLOODING if wanted else CloseCode.BAD_TICKET)
            return
        if wanted.login_id:  # The visitor has logged in since the socket opened.
            self.close_on_logout(wanted.login_id)
        self._follow(wanted.topic, self.socket.send)
        self._catch_up()

    def closed(self) -> None:
        _online.pop(self, None)
        while self._unsubscribers:  # Subscriptions refer back to this object, so drop them all.
            self._unsubscribers.popitem()[1]()

    def _catch_up(self) -> None:
        """Makes the page fetch again, which covers any update that it has missed."""
        self.socket.send('{"type":"Subscribed"}')

    def _follow(self, topic: str, act: Callable[[str], None]) -> None:
        if topic not in self._unsubscribers:
            self._unsubscribers[topic] = subscribe_on_loop(topic, act)


@every(seconds=10)
def report_who_is_online() -> None:
    with suppress(Refusal):
        bus.ask(ReportPresence(frozenset(_online.copy().values())))


async def _mark_online(subscriber: LivePageSocket, player_id: UUID, login_id: str) -> None:
    if not await ask_off_loop(IsLoggedIn(login_id)):
        subscriber.socket.close(CloseCode.LOGGED_OUT)
        return
    _online[subscriber] = player_id
    with suppress(Refusal):
        await ask_off_loop(ReportPresence(frozenset({player_id})))
