"""The matches that this process hosts. One is loaded when a socket asks for it."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from itertools import count
from typing import Any
from uuid import UUID
from weakref import WeakValueDictionary

from fliperama.bus.local import DATABASE_FAILURES
from fliperama.bus.transport import get_transport
from fliperama.contracts.accounts import IsLoggedIn, login_topic
from fliperama.contracts.lobby import member_topic
from fliperama.contracts.messages import Refusal
from fliperama.contracts.sockets import CloseCode, Socket, SocketListener
from fliperama.runtime.threads import DedicatedThread, ask_off_loop, off_loop, subscribe_on_loop
from fliperama.services.matches import leases, metrics, protocol, store, tickets
from fliperama.services.matches.capacity import NodeCapacity
from fliperama.services.matches.checkpoint_writer import CheckpointWriter
from fliperama.services.matches.host import MatchHost
from fliperama.services.matches.leases import Superseded
from fliperama.services.matches.match_state import MatchState
from fliperama.services.matches.raids.host import RaidHost
from fliperama.services.matches.raids.session import RaidSession
from fliperama.services.matches.raids.state import RaidState
from fliperama.services.matches.stall_detector import StallDetector
from fliperama.services.matches.tickets import MatchTicket

HEARTBEAT_S = 0.5
RENEW_S = 1.0
RENEWALS_PER_AUDIT = 10
"""How often a renewal also checks that each hosted match is still this node's."""
OUTAGES = (*DATABASE_FAILURES, OSError, Refusal)

logger = logging.getLogger(__name__)


class NodeFull(Exception):
    """The node hosts all the matches that it may."""


class MatchNode:
    """Checks tickets, loads and unloads matches, and keeps the lease that they are held under."""

    def __init__(self) -> None:
        self.hosts: dict[UUID, MatchHost | RaidHost] = {}
        self._stall_detector = StallDetector()
        self._capacity = NodeCapacity(self.hosts)
        self._writer = CheckpointWriter()
        self._lease_thread = DedicatedThread("lease")
        self._is_leaving = False
        self._runs: set[asyncio.Task[None]] = set()
        self._background_tasks: set[asyncio.Task[None]] = set()
        self._loading: WeakValueDictionary[UUID, asyncio.Lock] = WeakValueDictionary()

    async def start(self) -> None:
        metrics.MATCHES.set_function(lambda: len(self.hosts))
        metrics.LOAD.set_function(lambda: self._capacity.load)
        _start_task(self._heartbeat(), self._background_tasks)
        if get_transport().is_distributed:
            _start_task(self._maintain_lease(), self._background_tasks)

    async def stop(self) -> None:
        """Save every match and let go of it, for another node or a restart to carry on with."""
        self._is_leaving = True
        if get_transport().is_distributed:
            with suppress(*OUTAGES):
                await self._lease_thread.run(leases.renew, True)
        while self._runs:
            self._unload_matches()
            await asyncio.wait(self._runs, timeout=HEARTBEAT_S)
        for task in self._background_tasks:
            task.cancel()
        if get_transport().is_distributed:
            with suppress(*OUTAGES):
                await self._lease_thread.run(leases.give_up)

    async def connect(
        self, socket: Socket, match_id: str, ticket_text: str
    ) -> SocketListener | None:
        ticket = tickets.read(ticket_text)
        if ticket is None or str(ticket.match_id) != match_id:
            socket.close(CloseCode.BAD_TICKET)
            return None
        try:
            if not await ask_off_loop(IsLoggedIn(ticket.login_id)):
                socket.close(CloseCode.LOGGED_OUT)
                return None
            host = await self._host_of(ticket)
        except (NodeFull, Superseded, *OUTAGES) as error:
            socket.close(CloseCode.BUSY if isinstance(error, NodeFull) else CloseCode.RETRY)
            return None
        if host is None:
            socket.send(protocol.encode(protocol.MatchEnded()))
            socket.close(CloseCode.DONE)
            return None
        if host.attendance.has_newer_ticket(ticket):
            socket.close(CloseCode.BAD_TICKET)
            return None
        if isinstance(host, RaidHost):
            return RaidSession(host, socket, ticket)
        return SocketSession(host, socket, ticket)

    async def _host_of(self, ticket: MatchTicket) -> MatchHost | RaidHost | None:
        match_id = ticket.match_id
        async with self._loading.setdefault(match_id, asyncio.Lock()):
            if self._is_leaving:
                raise Superseded
            if match_id not in self.hosts:
                if not ticket.only_leaves and await self._must_wait(match_id):
                    metrics.REFUSED.inc()
                    raise NodeFull
                await self._load(match_id)
            return self.hosts.get(match_id)

    async def _must_wait(self, match_id: UUID) -> bool:
        """Whether the node has no room for the match. Overload keeps out only new matches."""
        capacity = self._capacity
        is_refused = capacity.is_overloaded and not await off_loop(store.has_begun, match_id)
        return (is_refused or capacity.is_full) and await off_loop(store.keep_waiting, match_id)

    async def _load(self, match_id: UUID) -> None:
        with self._capacity.reserve():
            saved = await off_loop(store.load, match_id)
        if saved is None:
            return
        if saved.fixture.raid:
            self.hosts[match_id] = RaidHost(RaidState(saved, self._writer), self._stall_detector)
        else:
            self.hosts[match_id] = MatchHost(MatchState(saved, self._writer), self._stall_detector)
        _start_task(self._run(match_id), self._runs)

    async def _run(self, match_id: UUID) -> None:
        host = self.hosts[match_id]
        stop = subscribe_on_loop(store.topic_of(match_id), lambda _: host.call_off())
        try:
            await host.run()
        except Superseded:
            logger.info("Match %s was taken from its host, and goes on as it was saved", match_id)
        except OUTAGES as error:
            logger.error(
                "Match %s could not be saved, and waits as it last was: %s", match_id, error
            )
        except Exception:
            logger.exception("Match %s failed. It goes on from its last checkpoint", match_id)
        finally:
            stop()
            self.hosts.pop(match_id).attendance.drop_all(CloseCode.RETRY)
        if get_transport().is_distributed:
            with suppress(*OUTAGES):
                await off_loop(leases.release, match_id, host.match.fence)

    def _unload_matches(self) -> None:
        """Close every socket. Each host then saves its match and stops."""
        for host in self.hosts.values():
            host.attendance.drop_all(CloseCode.RETRY)

    async def _heartbeat(self) -> None:
        while True:
            self._stall_detector.beat()
            self._capacity.measure()
            if get_transport().is_paused_for_backup:
                self._unload_matches()
            await asyncio.sleep(HEARTBEAT_S)

    async def _maintain_lease(self) -> None:
        with self._lease_thread:
            for renewal in count():
                try:
                    can_admit = get_transport().is_connected  # If not, let another node take over.
                    is_audit = renewal % RENEWALS_PER_AUDIT == 0
                    if can_admit and (is_audit or not await self._extend_lease()):
                        await self._renew_lease()
                except OUTAGES:
                    pass
                except Exception:
                    logger.exception("The lease could not be renewed")
                await asyncio.sleep(RENEW_S)

    async def _extend_lease(self) -> bool:
        return await self._lease_thread.run(leases.extend, self._capacity.advertised_max)

    async def _renew_lease(self) -> None:
        hosts = dict(self.hosts)  # A match that loads meanwhile may be missing from the reply.
        fences = await self._lease_thread.run(leases.renew, self._is_leaving)
        for match_id, host in hosts.items():
            if fences.get(match_id) != host.match.fence:
                host.abandon()


class SocketSession:
    """Joins a socket to its match. Closes it on logout, or if a spectator leaves the room."""

    def __init__(self, host: MatchHost, socket: Socket, ticket: MatchTicket) -> None:
        self._host = host
        self._connection = host.attendance.join(socket, ticket)
        if ticket.only_leaves:
            host.attendance.handle_command(self._connection, protocol.LeaveRequest())
        membership = member_topic(host.match.lineup.room_code or "none", ticket.player_id)
        self._unsubscribes = [
            subscribe_on_loop(login_topic(ticket.login_id), lambda _: self._log_out()),
            subscribe_on_loop(membership, lambda _: self._remove_if_spectator()),
        ]

    def received(self, text: str) -> None:
        self._host.receive(self._connection, text)

    def closed(self) -> None:
        while self._unsubscribes:  # The subscriptions refer to `self`, which is a cycle.
            self._unsubscribes.pop()()
        self._host.attendance.drop(self._connection, CloseCode.RETRY)

    def _log_out(self) -> None:
        self._host.attendance.drop(self._connection, CloseCode.LOGGED_OUT)

    def _remove_if_spectator(self) -> None:
        if not self._connection.seats:
            self._log_out()


def _start_task(work: Coroutine[Any, Any, None], tasks: set[asyncio.Task[None]]) -> None:
    task = asyncio.create_task(work)
    tasks.add(task)
    task.add_done_callback(tasks.discard)


node = MatchNode()
