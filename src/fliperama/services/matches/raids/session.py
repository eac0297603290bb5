"""Joins a socket to its raid, and closes it on logout."""

from fliperama.contracts.accounts import login_topic
from fliperama.contracts.sockets import CloseCode, Socket
from fliperama.runtime.threads import subscribe_on_loop
from fliperama.services.matches.raids.host import RaidHost
from fliperama.services.matches.tickets import MatchTicket


class RaidSession:
    def __init__(self, host: RaidHost, socket: Socket, ticket: MatchTicket) -> None:
        self._host = host
        self._connection = connection = host.join(socket, ticket)
        self._unsubscribe = subscribe_on_loop(
            login_topic(ticket.login_id),
            lambda _: host.attendance.drop(connection, CloseCode.LOGGED_OUT),
        )

    def received(self, text: str) -> None:
        self._host.receive(self._connection, text)

    def closed(self) -> None:
        self._unsubscribe()
        self._host.attendance.drop(self._connection, CloseCode.RETRY)
