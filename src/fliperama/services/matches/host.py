"""Runs one match for the sockets that are connected to it.

Inputs are acknowledged and relayed the moment they arrive. Everything else happens in `run`,
which sleeps until a decision is possible or somebody comes or goes: there is no loop per tick.
"""

import asyncio

import msgspec

from fliperama.contracts.game import MAX_MATCH_MS, Input
from fliperama.contracts.sockets import CloseCode
from fliperama.services.matches import metrics, protocol
from fliperama.services.matches.attendance import NOTICE_MS, Attendance, MatchConnection
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.leases import Superseded
from fliperama.services.matches.match_state import MatchState
from fliperama.services.matches.stall_detector import StallDetector


class MatchHost:
    def __init__(self, table: MatchState, pulse: StallDetector) -> None:
        self.table = table
        self._pulse, self._stalls = pulse, pulse.stalls
        self._is_called_off = self._is_abandoned = False
        self._referee, self._input_values = table.referee, table.game.input_values
        self._wake = asyncio.Event()
        self._listed_viewers: int | None = None
        self._last_told: object = None
        self.attendance = Attendance(table, self._wake)

    def receive(self, connection: MatchConnection, text: str) -> None:
        if not connection.is_here:
            return
        now = server_ms()
        if now - connection.heard_at >= NOTICE_MS and connection.seats:
            self._wake.set()  # It was given up for missing.
        connection.heard_at = now
        try:
            message = protocol.decode(text)
        except (msgspec.DecodeError, RecursionError):
            self.attendance.drop(connection, CloseCode.MALFORMED)
            return
        if isinstance(message, protocol.Act):
            self._act(connection, message, now)
            if message.sequence % metrics.INPUTS_PER_SAMPLE == 0:
                metrics.INPUT_SECONDS.observe((server_ms() - now) / 1000)
        elif isinstance(message, protocol.Mark):
            self._mark(connection, message)
        elif isinstance(message, protocol.Ping):
            # Past the stands, where a wait would set a spectator's clock wrong.
            connection.socket.send(protocol.encode(protocol.Echo(message.id, round(now, 2))))
            for seat in connection.seats:
                self._referee.allowances[seat].set_round_trip(message.round_trip_ms)
        elif isinstance(message, protocol.Recover):
            connection.resends = self.table.has_private_clocks
            received = self.table.count_inputs(connection.seats)
            connection.send(protocol.Received(received, connection.resends))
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
                self._broadcast(protocol.Relay(move.seat, move.time, move.value))
            verdict = protocol.Verdict(list(self._referee.frontiers))
            if attendance.gone or self._referee.is_over or self._is_overlong():
                await self._end(verdict)
                return
            if decisions and table.should_save(decisions):
                await self._save()
                self._announce(verdict)
                continue  # Anything may have happened meanwhile.
            if decisions:
                self._announce(verdict)
            is_unsaved = attendance.has_new_lineup or table.owes_first_save
            if is_unsaved or self._listing_due_at() <= server_ms():
                await self._save()
            elif attendance.connections or attendance.owes_a_verdict:
                self._bring_up_to_date()
                await self._sleep()
            else:
                await self._save()
                if not self._wake.is_set():
                    return
        self._say_goodbye()

    def _announce(self, verdict: protocol.Verdict) -> None:
        self._broadcast(verdict)
        self.attendance.unserved |= self.attendance.fed

    def _act(self, connection: MatchConnection, act: protocol.Act, now: float) -> None:
        table, seat, value = self.table, act.seat, act.value
        if seat not in connection.seats:
            self.attendance.drop(connection, CloseCode.NOT_YOUR_SEAT)
        elif value not in self._input_values:
            self.attendance.drop(connection, CloseCode.MALFORMED)
        elif not table.admit_input(seat):
            self.attendance.drop(connection, CloseCode.FLOODING)
        elif table.has_begun and (
            applied := self._referee.submit(
                Input(seat, act.time, value), table.clock_reaching(seat, act.time).at(now)
            )
        ):
            self._broadcast(protocol.Relay(seat, applied.time, value), but=connection)
            connection.send(protocol.Ack(act.sequence, seat, applied.time, value))
            if self._referee.can_decide(seat):
                self._wake.set()
        else:
            connection.send(protocol.Dropped(act.sequence))

    def _mark(self, connection: MatchConnection, mark: protocol.Mark) -> None:
        for seat in connection.seats if self.table.has_begun else ():
            self._referee.mark(seat, mark.time, self.table.clock_reaching(seat, mark.time).now_ms())
            if self._referee.can_decide(seat):
                self._wake.set()

    async def _save(self) -> None:
        """Browsers look the new line-up up in the database, so they hear of it afterwards."""
        is_new, self.attendance.has_new_lineup = self.attendance.has_new_lineup, False
        self._listed_viewers = self.attendance.viewers if self.table.has_begun else None
        await self.table.save(self.attendance.viewers, is_new)
        if is_new:
            self._broadcast(protocol.Lineup())

    def _listing_due_at(self) -> float:
        is_listed = self.table.lineup.is_public and self.table.has_begun
        is_stale = is_listed and self._listed_viewers != self.attendance.viewers
        return self.table.next_save_at if is_stale else float("inf")

    def _bring_up_to_date(self) -> None:
        """Unless the match has stopped or started, only newcomers need telling."""
        table, attendance = self.table, self.attendance
        deadlines = table.grace.deadlines()
        clocks = [(clock.base_ms, clock.runs_from) for clock in table.clocks]
        pauses = [connection.has_paused for connection in attendance.seated]
        affairs = (clocks, deadlines, pauses, self._referee.finished)
        everyone = attendance.connections.values()
        for connection in list(attendance.unserved if affairs == self._last_told else everyone):
            self._tell(connection, deadlines)
        self._last_told = affairs
        attendance.unserved.clear()

    def _tell(self, connection: MatchConnection, deadlines: dict[int, float]) -> None:
        referee, seat = self._referee, self.attendance.seat_shown_to(connection)
        clock = self.table.clocks[seat]
        needs_snapshot = connection in self.attendance.unserved or seat != connection.shown_seat
        if clock.runs_from is not None:
            status = protocol.Status("running", clock.base_ms, clock.runs_from)
        else:
            phase: protocol.Phase = "paused" if connection.has_paused else "waiting"
            status = protocol.Status(phase, clock.base_ms, min(deadlines.values(), default=None))
        if needs_snapshot:
            view = referee.game.rules.view(referee.state)
            connection.send(protocol.Snapshot(view, referee.frontiers, seat))
        if sorted(deadlines) != connection.away:
            connection.away = sorted(deadlines)
            connection.send(protocol.Away(connection.away))
        if needs_snapshot or status != connection.status:
            connection.send(status)
        connection.status, connection.shown_seat = status, seat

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
        return max(self.table.clocks_ms()) >= MAX_MATCH_MS

    async def _end(self, verdict: protocol.Verdict) -> None:
        await self.table.end(self.attendance.gone, cancels=self.attendance.cancels)
        self._broadcast(verdict)
        self._say_goodbye()

    def _say_goodbye(self) -> None:
        self._broadcast(protocol.End())
        self.attendance.drop_all(CloseCode.DONE)

    def _broadcast(self, message: protocol.Message, but: MatchConnection | None = None) -> None:
        text = protocol.encode(message)
        for connection in self.attendance.connections.values():
            if connection is not but:
                connection.outlet.send(text)
