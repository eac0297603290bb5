"""Runs one match for the sockets that are connected to it.

Inputs are acknowledged and relayed the moment they arrive. Everything else happens in `run`,
which sleeps until a decision is possible or somebody comes or goes: there is no loop per tick.
"""

import asyncio
from dataclasses import dataclass, field
from uuid import UUID

import msgspec

from fliperama.contracts.game import LONGEST_MATCH_MS, Input
from fliperama.contracts.sockets import Close, Socket
from fliperama.services.matches import wire
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.table import Table


@dataclass(eq=False)
class Connection:
    socket: Socket
    player_id: UUID
    seats: tuple[int, ...]
    is_ready: bool = False
    has_paused: bool = False
    has_snapshot: bool = False
    status: wire.Status | None = None
    heard_at: float = field(default_factory=server_ms)

    def send(self, message: wire.Message) -> None:
        self.socket.send(wire.encode(message))


class Host:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._referee = table.referee
        self._connections: dict[UUID, Connection] = {}
        self._gone: tuple[int, ...] = ()
        self._silence_ms = table.game.timing.silence_ms
        self._wake = asyncio.Event()

    def join(self, socket: Socket, player_id: UUID) -> Connection:
        """The newest socket takes the seat: it often arrives before the old one has closed."""
        if player_id in self._connections:
            self.drop(self._connections[player_id], Close.REPLACED)
        connection = Connection(socket, player_id, self._table.fixture.seats_of(player_id))
        self._connections[player_id] = connection
        self._wake.set()
        return connection

    def drop(self, connection: Connection, code: Close) -> None:
        connection.socket.close(code)
        if self._connections.get(connection.player_id) is connection:
            del self._connections[connection.player_id]
            if self._is_playing(connection):
                self._table.clock.stop()
            self._wake.set()

    def drop_all(self, code: Close) -> None:
        for connection in list(self._connections.values()):
            self.drop(connection, code)

    def receive(self, connection: Connection, text: str) -> None:
        if self._connections.get(connection.player_id) is not connection:
            return
        connection.heard_at = server_ms()
        try:
            message = wire.decode(text)
        except (msgspec.DecodeError, RecursionError):
            self.drop(connection, Close.MALFORMED)
            return
        if isinstance(message, wire.Act):
            self._act(connection, message)
        elif isinstance(message, wire.Mark):
            self._mark(connection, message)
        elif isinstance(message, wire.Ping):
            connection.send(wire.Echo(message.id, server_ms()))
            for seat in connection.seats:
                self._referee.allowances[seat].set_round_trip(message.round_trip_ms)
        else:
            self._obey(connection, message)

    async def run(self) -> None:
        """Returns when the match is over, or is saved with nobody connected."""
        while True:
            self._wake.clear()
            self._check_attendance()
            bot_moves, decisions = self._referee.settle(self._table.clock.now_ms())
            for move in bot_moves:
                self._broadcast(wire.Relay(move.seat, move.time, move.value))
            verdict = wire.Verdict(list(self._referee.frontiers))
            if self._gone or self._referee.is_over or self._is_overlong():
                await self._end(verdict)
                return
            if decisions:
                if self._table.should_save(decisions):
                    await self._table.save()
                self._broadcast(verdict)
            elif self._connections:
                self._bring_up_to_date()
                await self._sleep()
            else:
                await self._table.save()
                if not self._wake.is_set():
                    return

    def _act(self, connection: Connection, act: wire.Act) -> None:
        if refusal := self._objection(connection, act):
            self.drop(connection, refusal)
            return
        move = Input(act.seat, act.time, act.value)
        now_ms = self._table.clock.now_ms()
        applied = self._referee.submit(move, now_ms) if self._table.has_begun else None
        if applied is None:
            connection.send(wire.Dropped(act.sequence))
            return
        connection.send(wire.Ack(act.sequence, applied.seat, applied.time, applied.value))
        self._broadcast(wire.Relay(applied.seat, applied.time, applied.value), but=connection)
        if self._referee.can_decide(act.seat):
            self._wake.set()

    def _objection(self, connection: Connection, act: wire.Act) -> Close | None:
        if act.seat not in connection.seats:
            return Close.NOT_YOUR_SEAT
        if act.value not in self._table.game.input_values:
            return Close.MALFORMED
        return None if self._table.admit_input(act.seat) else Close.FLOODING

    def _mark(self, connection: Connection, mark: wire.Mark) -> None:
        if self._table.has_begun:
            for seat in connection.seats:
                self._referee.mark(seat, mark.time, self._table.clock.now_ms())
            self._wake.set()

    def _obey(self, connection: Connection, command: wire.Ready | wire.Pause | wire.Leave) -> None:
        if isinstance(command, wire.Leave):
            if self._is_playing(connection):
                self._gone = self._gone or connection.seats
            else:
                self.drop(connection, Close.DONE)
        elif isinstance(command, wire.Ready):
            connection.is_ready, connection.has_paused = True, False
        elif self._table.can_pause and self._is_playing(connection):
            connection.is_ready, connection.has_paused = False, self._table.is_solo
            self._table.clock.stop()
        self._wake.set()

    def _is_playing(self, connection: Connection) -> bool:
        """Someone whose own run is over may come and go as they like."""
        return any(seat in self._referee.players for seat in connection.seats)

    def _check_attendance(self) -> None:
        """The clock runs when every player is ready. An online match waits only so long."""
        now = server_ms()
        for connection in list(self._connections.values()):
            if now - connection.heard_at >= self._silence_ms:
                self.drop(connection, Close.RETRY)
        ready = {seat for c in self._connections.values() if c.is_ready for seat in c.seats}
        missing = tuple(seat for seat in self._referee.players if seat not in ready)
        if not self._table.is_solo:
            self._table.grace.count(missing, now, self._table.clock.now_ms())
            self._gone = self._gone or self._table.grace.exhausted()
        if not missing and not self._table.is_running:
            self._table.resume()
            for connection in self._connections.values():
                connection.has_snapshot = False

    def _bring_up_to_date(self) -> None:
        clock, referee = self._table.clock, self._referee
        for connection in self._connections.values():
            if self._table.is_running:
                status = wire.Status("running", clock.base_ms, clock.runs_from)
            else:
                phase: wire.Phase = "paused" if connection.has_paused else "waiting"
                status = wire.Status(phase, clock.base_ms, self._table.grace.deadline())
            if not connection.has_snapshot:
                view = referee.game.rules.view(referee.state)
                connection.send(wire.Snapshot(view, referee.frontiers))
            if not connection.has_snapshot or status != connection.status:
                connection.send(status)
            connection.has_snapshot, connection.status = True, status

    async def _sleep(self) -> None:
        clock = self._table.clock
        moment = min(
            clock.moment_of(self._referee.due_ms(clock.now_ms())),
            self._table.grace.deadline() or float("inf"),
            *(connection.heard_at + self._silence_ms for connection in self._connections.values()),
        )
        delay_s = max(1, moment - server_ms()) / 1000
        alarm = asyncio.get_running_loop().call_later(delay_s, self._wake.set)
        await self._wake.wait()
        alarm.cancel()

    def _is_overlong(self) -> bool:
        return self._table.clock.now_ms() >= LONGEST_MATCH_MS

    async def _end(self, verdict: wire.Verdict) -> None:
        await self._table.end(self._gone)
        self._broadcast(verdict)
        for connection in self._connections.values():
            connection.send(wire.End())
        self.drop_all(Close.DONE)

    def _broadcast(self, message: wire.Message, but: Connection | None = None) -> None:
        text = wire.encode(message)
        for connection in self._connections.values():
            if connection is not but:
                connection.socket.send(text)
