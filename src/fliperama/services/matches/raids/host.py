"""Runs one raid for the sockets that are connected to it.

An input is applied the moment it arrives, and is sent to nobody. Ten times a second the room is
settled and the screens get a frame. Every third time, each phone gets a few bytes of news.
"""

import asyncio
from itertools import count
from uuid import UUID

import msgspec

from fliperama.contracts.accounts import NAMES_TOPIC
from fliperama.contracts.game import Input, Result
from fliperama.contracts.raid_rules import max_inputs
from fliperama.contracts.raids import RemovedFromRaid, removals_topic
from fliperama.contracts.sockets import CloseCode, Socket
from fliperama.runtime.threads import subscribe_on_loop
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.leases import Superseded
from fliperama.services.matches.protocol import ClockPing, ClockPingReply, ClockStatus, MatchEnded
from fliperama.services.matches.raids import protocol
from fliperama.services.matches.raids.attendance import RaidAttendance, RaidConnection
from fliperama.services.matches.raids.names import NameFeed
from fliperama.services.matches.raids.state import RaidState
from fliperama.services.matches.stall_detector import StallDetector
from fliperama.services.matches.tickets import MatchTicket

TICK_S = 0.1
TICKS_PER_NEWS = 3
TICKS_PER_SAVE = 10
START_COUNT_IN_MS = 1_500
RESUME_COUNT_IN_MS = 6_000
"""Long enough for a room of phones to find the server again."""
EMPTY_WAIT_MS = 60_000
"""A raid that starts by itself is called off if nobody has entered it by then."""


class RaidHost:
    def __init__(self, match: RaidState, stall_detector: StallDetector) -> None:
        self.match = match
        self.attendance = RaidAttendance(match)
        self._names = NameFeed(match, self.attendance)
        self._stall_detector, self._stalls = stall_detector, stall_detector.stalls
        self._is_called_off = self._is_abandoned = self._is_ending = self._is_unsaved = False
        self._loaded_at = server_ms()
        self._starts_at: float | None = None
        self._saving: asyncio.Future[None] | None = None
        if match.has_begun:
            match.clock.start(match.clock.base_ms, RESUME_COUNT_IN_MS)

    def join(self, socket: Socket, ticket: MatchTicket) -> RaidConnection:
        connection, match = self.attendance.join(socket, ticket), self.match
        connection.send(self._status())
        if not ticket.may_play:
            self._names.refresh()
        elif (seat := connection.seat) is None:
            connection.send(protocol.OwnSeat(None, 0, 0))
        else:
            view, frontier = match.fight.seat_view(seat), match.fight.frontier(seat)
            connection.send(protocol.OwnSeat(view, match.seats[seat].received, frontier))
        return connection

    def receive(self, connection: RaidConnection, text: str) -> None:
        if not connection.is_connected:
            return
        connection.heard_at = now = server_ms()
        try:
            message = protocol.decode(text)
        except (msgspec.DecodeError, RecursionError):
            self.attendance.drop(connection, CloseCode.MALFORMED)
            return
        if isinstance(message, ClockPing):
            connection.send(ClockPingReply(message.id, round(now, 2)))
        elif self._is_ending:
            return
        elif isinstance(message, protocol.Play):
            self._take_input(connection, message)
        elif not connection.ticket.is_host:
            self.attendance.drop(connection, CloseCode.NOT_YOUR_SEAT)
        elif isinstance(message, protocol.StartRequest):
            self._begin()
        elif message.seat < len(self.match.seats):
            self._remove(self.match.seats[message.seat].player_id)

    def _on_removal(self, update: str) -> None:
        self._remove(msgspec.json.decode(update, type=RemovedFromRaid).player_id)

    def _remove(self, player_id: UUID) -> None:
        if not self._is_ending:
            self.attendance.remove(player_id)
            self._names.refresh()

    def call_off(self) -> None:
        self._is_called_off = True

    def abandon(self) -> None:
        """Stop without saving, because another node may have taken the raid over."""
        self._is_abandoned = True

    async def run(self) -> None:
        """Host the raid until it is over, or until it is saved with nobody connected."""
        names = asyncio.create_task(self._names.run())
        unsubscribes = (
            subscribe_on_loop(NAMES_TOPIC, lambda _: self._names.refresh()),
            subscribe_on_loop(removals_topic(self.match.fixture.match_id), self._on_removal),
        )
        try:
            await self._tick_until_done()
        finally:
            for unsubscribe in unsubscribes:
                unsubscribe()
            names.cancel()
            if self._saving:
                self._saving.cancel()

    async def _tick_until_done(self) -> None:
        for tick in count(1):
            await asyncio.sleep(TICK_S)
            if self._is_called_off:
                return self._close_sockets()
            if self._is_abandoned or self._stall_detector.stalls != self._stalls:
                raise Superseded
            self._settle(has_news=tick % TICKS_PER_NEWS == 0)
            if result := self.match.fight.result():
                return await self._end(result)
            if self._is_deserted():
                return await self._end(Result((), ()))
            if not self.attendance.everyone:
                await self._finish_saving()
                await self.match.save()
                if not self.attendance.everyone:
                    return None
            elif tick % TICKS_PER_SAVE == 0:
                self.attendance.drop_silent(server_ms())
                self._save_in_background()
        return None

    def _take_input(self, connection: RaidConnection, sent: protocol.Play) -> None:
        match, seat, ticket = self.match, connection.seat, connection.ticket
        if not ticket.may_play:
            return self.attendance.drop(connection, CloseCode.NOT_YOUR_SEAT)
        if seat is not None and match.seats[seat].received >= max_inputs(int(match.clock.now_ms())):
            return self.attendance.drop(connection, CloseCode.FLOODING)
        if sent.value not in match.raid.input_values or not match.is_legal(seat, sent.time):
            if seat is not None:  # It is counted, so that the phone does not send it again.
                match.seats[seat].received += 1
            return self.attendance.drop(connection, CloseCode.MALFORMED)
        if seat is None and (seat := self._add_seat(connection)) is None:
            return self.attendance.drop(connection, CloseCode.FULL)
        match.seats[seat].received += 1
        match.take(Input(seat, sent.time, sent.value))
        self.attendance.has_changed = True
        return None

    def _add_seat(self, connection: RaidConnection) -> int | None:
        connection.seat = self.match.add_seat(connection.ticket.player_id)
        self._names.refresh()
        return connection.seat

    def _begin(self) -> None:
        if not self.match.has_begun:
            self.match.has_begun = self.attendance.has_changed = True
            self.match.clock.start(0, START_COUNT_IN_MS)
            self.attendance.broadcast(self._status())

    def _start_if_due(self) -> None:
        """A night's raid starts by itself, a set time after its first player has entered."""
        wait_s = self.match.terms.starts_after_s
        if self._starts_at is None and wait_s is not None and self.match.seats:
            self._starts_at = server_ms() + 1000 * wait_s
            self.attendance.broadcast(self._status())
        if self._starts_at is not None and server_ms() >= self._starts_at:
            self._begin()

    def _is_deserted(self) -> bool:
        is_empty = self.match.terms.starts_after_s is not None and not self.match.seats
        return is_empty and server_ms() - self._loaded_at > EMPTY_WAIT_MS

    def _status(self) -> ClockStatus:
        clock = self.match.clock
        if clock.runs_from is None:
            return ClockStatus("waiting", 0, self._starts_at)
        return ClockStatus("running", clock.base_ms, clock.runs_from)

    def _settle(self, has_news: bool) -> None:
        match, attendance = self.match, self.attendance
        if not match.has_begun:
            self._start_if_due()
        if match.has_moved_on or attendance.has_changed:
            attendance.has_changed, self._is_unsaved = False, True
            attendance.broadcast(protocol.ScreenFrame(match.settle()), attendance.screens)
        if has_news and attendance.phones:
            summary = msgspec.Raw(msgspec.json.encode(match.fight.summary()))
            for phone in attendance.phones.values():
                own = None if phone.seat is None else match.fight.news_for(phone.seat)
                phone.send(protocol.RoomNews(summary, own))

    def _save_in_background(self) -> None:
        if self._saving and self._saving.done():
            self._saving.result()  # It raises if the save failed.
            self._saving = None
        if self._is_unsaved and not self._saving:
            self._saving, self._is_unsaved = self.match.save(), False

    async def _finish_saving(self) -> None:
        if self._saving:
            await self._saving

    async def _end(self, result: Result) -> None:
        self._is_ending = True
        await self._finish_saving()
        await self.match.end(result)
        gone = self.match.fight.absentees()
        for phone in self.attendance.phones.values():
            if (seat := phone.seat) is not None and seat not in gone:
                players = len(result.ranks) - len(gone)
                phone.send(protocol.OwnResult(result.ranks[seat], players, result.figures[seat]))
        self._close_sockets()

    def _close_sockets(self) -> None:
        self.attendance.broadcast(MatchEnded())
        self.attendance.drop_all(CloseCode.DONE)
