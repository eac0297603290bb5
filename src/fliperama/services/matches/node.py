"""The matches that this process hosts. One is loaded when a socket asks for it."""

import asyncio
import logging
from uuid import UUID

from fliperama import bus
from fliperama.bus.threads import off_loop, subscribe_on_loop
from fliperama.contracts.accounts import IsLoggedIn, login_topic
from fliperama.contracts.lobby import member_topic
from fliperama.contracts.sockets import Close, Listener, Socket
from fliperama.services.matches import store, tickets, wire
from fliperama.services.matches.host import Host
from fliperama.services.matches.table import Table
from fliperama.services.matches.tickets import Ticket

logger = logging.getLogger(__name__)


class Node:
    def __init__(self) -> None:
        self.hosts: dict[UUID, Host] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._loading = asyncio.Lock()

    async def connect(self, socket: Socket, match_id: str, ticket_text: str) -> Listener | None:
        ticket = tickets.read(ticket_text)
        if ticket is None or str(ticket.match_id) != match_id:
            socket.close(Close.BAD_TICKET)
            return None
        if not await off_loop(bus.ask, IsLoggedIn(ticket.login_id)):
            socket.close(Close.LOGGED_OUT)
            return None
        host = self.hosts.get(ticket.match_id) or await self._load(ticket.match_id)
        if host is None:
            socket.send(wire.encode(wire.End()))
            socket.close(Close.DONE)
            return None
        return Visit(host, socket, ticket)

    async def stop(self) -> None:
        """Save every match, so that its players can carry on after a restart."""
        for host in self.hosts.values():
            host.attendance.drop_all(Close.RETRY)
        await asyncio.gather(*self._tasks)

    async def _load(self, match_id: UUID) -> Host | None:
        async with self._loading:
            if match_id not in self.hosts and (saved := await off_loop(store.load, match_id)):
                self.hosts[match_id] = Host(Table(saved))
                task = asyncio.create_task(self._run(match_id))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
            return self.hosts.get(match_id)

    async def _run(self, match_id: UUID) -> None:
        host = self.hosts[match_id]
        stop = subscribe_on_loop(store.topic_of(match_id), lambda _: host.call_off())
        try:
            await host.run()
        except Exception:
            logger.exception("Match %s failed. It goes on from its last checkpoint", match_id)
        finally:
            stop()
            self.hosts.pop(match_id).attendance.drop_all(Close.RETRY)


class Visit:
    """Ties a socket to its match for as long as its login, and a spectator's place, last."""

    def __init__(self, host: Host, socket: Socket, ticket: Ticket) -> None:
        self._host = host
        self._connection = host.attendance.join(socket, ticket)
        place = member_topic(host.table.lineup.room_code, ticket.player_id)
        self._stops = [
            subscribe_on_loop(login_topic(ticket.login_id), lambda _: self._show_out()),
            subscribe_on_loop(place, lambda _: self._leave_stands()),
        ]

    def received(self, text: str) -> None:
        self._host.receive(self._connection, text)

    def closed(self) -> None:
        for stop in self._stops:
            stop()
        self._host.attendance.drop(self._connection, Close.RETRY)

    def _show_out(self) -> None:
        self._host.attendance.drop(self._connection, Close.LOGGED_OUT)

    def _leave_stands(self) -> None:
        if not self._connection.seats:
            self._show_out()


node = Node()
