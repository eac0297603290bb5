"""Joins a socket to its raid, and closes it on logout or on removal from the night."""

from fliperama.contracts.accounts import login_topic
from fliperama.contracts.lobby import member_topic
from fliperama.contracts.sockets import CloseCode, Socket
from fliperama.runtime.threads import subscribe_on_loop
from fliperama.services.matches.raids.host import RaidHost
from fliperama.services.matches.tickets import MatchTicket


class RaidSession:
    def __init__(self, host: RaidHost, socket: Socket, ticket: MatchTicket) -> None:
        self._host, attendance = host, host.attendance
        self._connection = connection = host.join(socket, ticket)
        login = login_topic(ticket.login_id)
        membership = member_topic(host.match.terms.night or "none", ticket.player_id)
        self._unsubscribes = [
            subscribe_on_loop(login, lambda _: attendance.drop(connection, CloseCode.LOGGED_OUT)),
            subscribe_on_loop(membership, lambda _: host.remove(ticket.player_id)),
        ]

    def received(self, text: str) -> None:
        self._host.receive(self._connection, text)

    def closed(self) -> None:
        while self._unsubscribes:
            self._unsubscribes.pop()()
        self._host.attendance.drop(self._connection, CloseCode.RETRY)
