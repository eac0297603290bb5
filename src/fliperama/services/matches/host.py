"""Runs one match for the sockets that are connected to it.

Inputs are acknowledged and relayed the moment they arrive. Everything else happens in `run`,
which sleeps until a decision is possible or somebody comes or goes: there is no loop per tick.
"""

import asyncio

import msgspec

from fliperama.contracts.game import LONGEST_MATCH_MS, Decision, Input
from fliperama.contracts.sockets import Close
from fliperama.services.matches import metrics, wire
from fliperama.services.matches.attendance import NOTICE_MS, Attendance, Connection
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.leases import Superseded
from fliperama.services.matches.pulse import Pulse
from fliperama.services.matches.table import Table


class Host:
    def __init__(self, table: Table, pulse: Pulse) -> None:
        self.table = table
        self._pulse, self._stalls = pulse, pulse.stalls
        self._is_called_off = self._is_abandoned = False
        self._referee = table.referee
        self._wake = asyncio.Event()
        self._listed_viewers: int | None = None
        self.attendance = Attendance(table, self._wake)

    def receive(self, connection: Connection, text: str) -> None:
        if not self.attendance.holds(connection):
            return
        if server_ms() - connection.heard_at >= NOTICE_MS:
            self._wake.set()  # It was given up for missing.
        connection.heard_at = server_ms()
        try:
            message = wire.decode(text)
        except (msgspec.DecodeError, RecursionError):
            self.attendance.drop(connection, Close.MALFORMED)
            return
        if isinstance(message, wire.Act):
            self._act(connection, message)
            metrics.INPUT_SECONDS.observe((server_ms() - connection.heard_at) / 1000)
        elif isinstance(message, wire.Mark):
            self._mark(connection, message)
        elif isinstance(message, wire.Ping):
            connection.send(wire.Echo(message.id, server_ms()))
            for seat in connection.seats:
                self._referee.allowances[seat].set_round_trip(message.round_trip_ms)
        else:
            self.attendance.obey(connection, message)

    def call_off(self) -> None:
        """The match has been cancelled in the database."""
        self._is_called_off = True
        self._wake.set()

    def abandon(self) -> None:
        """Stop without saving: what is in memory is no longer the truth."""
        self._is_abandoned = True
        self._wake.set()

    async def run(self) -> None:
        """Returns when the match is over, or is saved with nobody connected."""
        table, attendance = self.table, self.attendance
        while not self._is_called_off:
            self._wake.clear()
            if self._is_abandoned or self._pulse.stalls != self._stalls:
                raise Superseded
            attendance.take()
            bot_moves, decisions = self._referee.settle(table.clocks_ms())
            for move in bot_moves:
                self._broadcast(wire.Relay(move.seat, move.time, move.value))
            verdict = wire.Verdict(list(self._referee.frontiers))
            if attendance.gone or self._referee.is_over or self._is_overlong():
                await self._end(verdict)
                return
            if decisions:
                await self._announce(decisions, verdict)
            elif attendance.has_new_lineup or self._listing_due_at() <= server_ms():
                await self._save()
            elif attendance.connections or attendance.owes_a_verdict:
                self._bring_up_to_date()
                await self._sleep()
            else:
                await self._save()
                if not self._wake.is_set():
                    return
        self._say_goodbye()

    async def _announce(self, decisions: list[Decision], verdict: wire.Verdict) -> None:
        if self.table.should_save(decisions):
            await self._save()
        self._broadcast(verdict)
        for connection in self.attendance.connections.values():
            connection.has_snapshot &= not connection.wants_snapshots

    def _act(self, connection: Connection, act: wire.Act) -> None:
        if refusal := self._objection(connection, act):
            self.attendance.drop(connection, refusal)
            return
        move = Input(act.seat, act.time, act.value)
        now_ms = self.table.clocks[act.seat].now_ms()
        applied = self._referee.submit(move, now_ms) if self.table.has_begun else None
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
        if act.value not in self.table.game.input_values:
            return Close.MALFORMED
        return None if self.table.admit_input(act.seat) else Close.FLOODING

    def _mark(self, connection: Connection, mark: wire.Mark) -> None:
        for seat in connection.seats if self.table.has_begun else ():
            self._referee.mark(seat, mark.time, self.table.clocks[seat].now_ms())
            self._wake.set()

    async def _save(self) -> None:
        """Browsers look the new line-up up in the database, so they hear of it afterwards."""
        is_new, self.attendance.has_new_lineup = self.attendance.has_new_lineup, False
        self._listed_viewers = self.attendance.viewers if self.table.has_begun else None
        await self.table.save(self.attendance.viewers, is_new)
        if is_new:
            self._broadcast(wire.Lineup())

    def _listing_due_at(self) -> float:
        is_listed = self.table.lineup.is_public and self.table.has_begun
        is_stale = is_listed and self._listed_viewers != self.attendance.viewers
        return self.table.next_save_at if is_stale else float("inf")

    def _bring_up_to_date(self) -> None:
        referee, deadlines = self._referee, self.table.grace.deadlines()
        for connection in self.attendance.connections.values():
            seat = self.attendance.seat_shown_to(connection)
            clock = self.table.clocks[seat]
            connection.has_snapshot &= seat == connection.shown_seat
            if clock.runs_from is not None:
                status = wire.Status("running", clock.base_ms, clock.runs_from)
            else:
                phase: wire.Phase = "paused" if connection.has_paused else "waiting"
                status = wire.Status(phase, clock.base_ms, min(deadlines.values(), default=None))
            if not connection.has_snapshot:
                view = referee.game.rules.view(referee.state)
                connection.send(wire.Snapshot(view, referee.frontiers, seat))
            if sorted(deadlines) != connection.away:
                connection.away = sorted(deadlines)
                connection.send(wire.Away(connection.away))
            if not connection.has_snapshot or status != connection.status:
                connection.send(status)
            connection.has_snapshot, connection.status, connection.shown_seat = True, status, seat

    async def _sleep(self) -> None:
        dues = (
            clock.moment_of(self._referee.due_ms(seat, clock.now_ms()))
            for seat, clock in enumerate(self.table.clocks)
        )
        moment = min(*dues, self.attendance.next_change_at(), self._listing_due_at())
        delay_s = max(1, moment - server_ms()) / 1000
        alarm = asyncio.get_running_loop().call_later(delay_s, self._wake.set)
        await self._wake.wait()
        alarm.cancel()

    def _is_overlong(self) -> bool:
        return max(self.table.clocks_ms()) >= LONGEST_MATCH_MS

    async def _end(self, verdict: wire.Verdict) -> None:
        await self.table.end(self.attendance.gone, cancels=self.attendance.cancels)
        self._broadcast(verdict)
        self._say_goodbye()

    def _say_goodbye(self) -> None:
        self._broadcast(wire.End())
        self.attendance.drop_all(Close.DONE)

    def _broadcast(self, message: wire.Message, but: Connection | None = None) -> None:
        text = wire.encode(message)
        for connection in self.attendance.connections.values():
            if connection is not but:
                connection.socket.send(text)
