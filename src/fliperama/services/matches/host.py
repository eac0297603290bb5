"""Runs one match for the sockets that are connected to it.

Inputs are acknowledged and relayed the moment they arrive, and so are the decisions that need no
saving. Everything else happens in `run`, which sleeps until a deadline passes, there is something
to save, or somebody comes or goes: there is no loop per tick.
"""

import asyncio
from math import inf

import msgspec

from fliperama.contracts.game import MAX_MATCH_MS, Decision, Input
from fliperama.contracts.sockets import CloseCode
from fliperama.services.matches import metrics, protocol
from fliperama.services.matches.attendance import MISSING_AFTER_MS, Attendance, MatchConnection
from fliperama.services.matches.cheers import Cheers
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.leases import Superseded
from fliperama.services.matches.match_state import MatchState
from fliperama.services.matches.stall_detector import StallDetector


class MatchHost:
    def __init__(self, match: MatchState, stall_detector: StallDetector) -> None:
        self.match = match
        self._stall_detector, self._stalls = stall_detector, stall_detector.stalls
        self._is_called_off = self._is_abandoned = False
        self._referee, self._input_values = match.referee, match.game.input_values
        self._wake = asyncio.Event()
        self._alarm: asyncio.TimerHandle | None = None
        self._asleep_until = -inf
        """The server time of the alarm. It is in the past whenever `run` is at work."""
        self._unannounced: list[Decision] = []
        self._listed_viewers: int | None = None
        self._last_sent: object = None
        self.attendance = Attendance(match, self._wake)
        self._cheers = Cheers(self.attendance)

    def receive(self, connection: MatchConnection, text: str) -> None:
        if not connection.is_connected:
            return
        now = server_ms()
        if now - connection.heard_at >= MISSING_AFTER_MS and connection.seats:
            self._wake.set()  # The player was counted as missing, and is back.
        connection.heard_at = now
        try:
            message = protocol.decode(text)
        except (msgspec.DecodeError, RecursionError):
            self.attendance.drop(connection, CloseCode.MALFORMED)
            return
        if isinstance(message, protocol.PlayerInput):
            self._take_input(connection, message, now)
            if message.sequence % metrics.INPUTS_PER_SAMPLE == 0:
                metrics.INPUT_SECONDS.observe((server_ms() - now) / 1000)
        elif isinstance(message, protocol.FrontierMark):
            self._take_mark(connection, message.time)
        elif isinstance(message, protocol.ClockPing):
            # Reply directly. The spectators' queue adds a delay, which would skew their clocks.
            connection.socket.send(
                protocol.encode(protocol.ClockPingReply(message.id, round(now, 2)))
            )
            self._set_round_trip(connection, message.round_trip_ms)
        elif isinstance(message, protocol.RecoveryRequest):
            connection.resends = self.match.timeline.takes_late_inputs
            received = self.match.count_inputs(connection.seats)
            connection.send(protocol.InputsReceived(received, connection.resends))
        elif isinstance(message, protocol.Cheer):
            self._cheers.take(connection, message, now)
        else:
            self.attendance.handle_command(connection, message)

    def call_off(self) -> None:
        """End the match for its sockets, because it has been cancelled in the database."""
        self._is_called_off = True
        self._wake.set()

    def abandon(self) -> None:
        """Stop without saving, because another node may have taken the match over."""
        self._is_abandoned = True
        self._wake.set()

    async def run(self) -> None:
        """Host the match until it is over, or until it is saved with nobody connected."""
        match, attendance = self.match, self.attendance
        while not self._is_called_off:
            self._wake.clear()
            if self._is_abandoned or self._stall_detector.stalls != self._stalls:
                raise Superseded
            attendance.update()
            self._settle()
            decisions, self._unannounced = self._unannounced, []
            frontiers = protocol.FrontiersAdvanced(list(self._referee.frontiers))
            if attendance.gone or self._referee.is_over or self._is_too_long():
                await self._end(frontiers)
                return
            if decisions and match.should_save(decisions):
                await self._save()
                self._announce(frontiers)
                continue  # Inputs may have arrived, and players left, during the save.
            if decisions:
                self._announce(frontiers)
            is_listing_due = self._listing_due_at() <= server_ms()
            if attendance.has_new_lineup or match.needs_first_save or is_listing_due:
                await self._save()
            elif attendance.connections or attendance.must_run_unattended:
                self._send_updates()
                await self._sleep()
            else:
                await self._save()
                if not self._wake.is_set():
                    return
        self._close_sockets()

    def _settle(self) -> None:
        bot_moves, decisions = self._referee.settle(self.match.clocks_ms())
        for move in bot_moves:
            self._broadcast(protocol.RelayedInput(move.seat, move.time, move.value))
        self._unannounced += decisions

    def _decide(self) -> None:
        """Act on an input or a mark that has made a decision possible.

        Most decisions need only be announced, which costs less here than a turn of `run` does.
        """
        if self._needs_full_turn():
            self._wake.set()
            return
        self._settle()
        if self._referee.is_over or self.match.should_save(self._unannounced):
            self._wake.set()
            return
        if self._unannounced:
            self._unannounced = []
            self._broadcast(protocol.FrontiersAdvanced(self._referee.frontiers))
        self._set_alarm()

    def _needs_full_turn(self) -> bool:
        """Whether `run` has other work before a decision, or will have after it."""
        return (
            self.match.timeline.seats_play_apart  # A decision may end a seat's own run.
            or bool(self.attendance.snapshot_subscribers)
            or self._wake.is_set()
            or self._asleep_until <= server_ms()
            or self._stall_detector.stalls != self._stalls
        )

    def _announce(self, frontiers: protocol.FrontiersAdvanced) -> None:
        self._broadcast(frontiers)
        self.attendance.awaiting_snapshot |= self.attendance.snapshot_subscribers

    def _take_input(
        self, connection: MatchConnection, sent: protocol.PlayerInput, now: float
    ) -> None:
        match, seat, value = self.match, sent.seat, sent.value
        if seat not in connection.seats:
            self.attendance.drop(connection, CloseCode.NOT_YOUR_SEAT)
        elif value not in self._input_values:
            self.attendance.drop(connection, CloseCode.MALFORMED)
        elif not match.admit_input(seat):
            self.attendance.drop(connection, CloseCode.FLOODING)
        else:
            if sent.round_trip_ms is not None:
                self._set_round_trip(connection, sent.round_trip_ms)
            self._apply_input(connection, sent, now)
            if sent.mark is not None:
                self._take_mark(connection, sent.mark)

    def _apply_input(
        self, connection: MatchConnection, sent: protocol.PlayerInput, now: float
    ) -> None:
        match, seat, value = self.match, sent.seat, sent.value
        applied = match.has_begun and self._referee.submit(
            Input(seat, sent.time, value), match.clock_for_stamp(seat, sent.time).at(now)
        )
        if not applied:
            connection.send(protocol.InputDropped(sent.sequence))
            return
        time = applied.time
        self._broadcast(protocol.RelayedInput(seat, time, value), connection)
        if sent.round_trip_ms is None:
            accepted = protocol.InputAccepted(sent.sequence, seat, time, value)
        else:
            accepted = protocol.InputAcceptedAt(sent.sequence, seat, time, value, round(now, 2))
        connection.send(accepted)
        if self._referee.can_decide(seat):
            self._decide()

    def _take_mark(self, connection: MatchConnection, time: int) -> None:
        seats = connection.seats if self.match.has_begun else ()
        for seat in seats:
            self._referee.mark(seat, time, self.match.clock_for_stamp(seat, time).now_ms())
        if any(map(self._referee.can_decide, seats)):
            self._decide()

    def _set_round_trip(self, connection: MatchConnection, round_trip_ms: int) -> None:
        for seat in connection.seats:
            self._referee.allowances[seat].set_round_trip(round_trip_ms)

    async def _save(self) -> None:
        """Save a checkpoint. A new line-up is announced afterwards, as browsers then fetch it."""
        is_new, self.attendance.has_new_lineup = self.attendance.has_new_lineup, False
        self._listed_viewers = self.attendance.viewers if self.match.has_begun else None
        await self.match.save(self.attendance.viewers, is_new)
        if is_new:
            self._broadcast(protocol.SeatSubstituted())

    def _listing_due_at(self) -> float:
        """The server time at which to save, so that the public list has the right viewer count."""
        is_listed = self.match.lineup.is_public and self.match.has_begun
        is_stale = is_listed and self._listed_viewers != self.attendance.viewers
        return self.match.next_save_at if is_stale else inf

    def _send_updates(self) -> None:
        """Update everyone if the clocks or absences have changed, else those owed a snapshot."""
        match, attendance = self.match, self.attendance
        deadlines = match.grace.deadlines()
        clocks = [(clock.base_ms, clock.runs_from) for clock in match.clocks]
        pauses = [connection.has_paused for connection in attendance.seated]
        situation = (clocks, deadlines, pauses, self._referee.finished)
        everyone = attendance.connections.values()
        for connection in list(
            attendance.awaiting_snapshot if situation == self._last_sent else everyone
        ):
            self._send_update(connection, deadlines)
        self._last_sent = situation
        attendance.awaiting_snapshot.clear()

    def _send_update(self, connection: MatchConnection, deadlines: dict[int, float]) -> None:
        referee, seat = self._referee, self.attendance.seat_shown_to(connection)
        clock = self.match.clocks[seat]
        needs_snapshot = (
            connection in self.attendance.awaiting_snapshot or seat != connection.shown_seat
        )
        if clock.runs_from is not None:
            status = protocol.ClockStatus("running", clock.base_ms, clock.runs_from)
        else:
            phase: protocol.Phase = "paused" if connection.has_paused else "waiting"
            status = protocol.ClockStatus(
                phase, clock.base_ms, min(deadlines.values(), default=None)
            )
        if needs_snapshot:
            view = referee.game.rules.view(referee.state)
            connection.send(protocol.StateSnapshot(view, referee.frontiers, seat))
        if sorted(deadlines) != connection.away:
            connection.away = sorted(deadlines)
            connection.send(protocol.MissingSeats(connection.away))
        if needs_snapshot or status != connection.status:
            connection.send(status)
        connection.status, connection.shown_seat = status, seat

    async def _sleep(self) -> None:
        self._set_alarm()
        await self._wake.wait()
        self._clear_alarm()

    def _set_alarm(self) -> None:
        """Have `run` woken when it next has work to do, even if no socket sends anything."""
        self._clear_alarm()
        now = server_ms()
        moment = min(self.attendance.next_change_at(), self._listing_due_at())
        for seat, clock in enumerate(self.match.clocks):
            moment = min(moment, clock.moment_of(self._referee.due_ms(seat, clock.at(now))))
        delay_s = max(1, moment - now) / 1000
        self._alarm = asyncio.get_running_loop().call_later(delay_s, self._wake.set)
        self._asleep_until = moment

    def _clear_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm, self._asleep_until = None, -inf

    def _is_too_long(self) -> bool:
        return max(self.match.clocks_ms()) >= MAX_MATCH_MS

    async def _end(self, frontiers: protocol.FrontiersAdvanced) -> None:
        await self.match.end(self.attendance.gone, cancels=self.attendance.cancels)
        self._broadcast(frontiers)
        self._close_sockets()

    def _close_sockets(self) -> None:
        self._broadcast(protocol.MatchEnded())
        self.attendance.drop_all(CloseCode.DONE)

    def _broadcast(
        self, message: protocol.MatchMessage, excluding: MatchConnection | None = None
    ) -> None:
        text = protocol.encode(message)
        for connection in self.attendance.connections.values():
            if connection is not excluding:
                connection.outlet.send(text)
