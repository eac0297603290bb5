"""Who is connected to a match, and what becomes of the seat of someone who is not."""

import asyncio
from dataclasses import dataclass, field
from uuid import UUID

from fliperama.bus.uptime import uptime
from fliperama.contracts.matches import Occupant, OnAbsence
from fliperama.contracts.sockets import Close, Socket
from fliperama.services.matches import wire
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.table import Table
from fliperama.services.matches.tickets import Ticket

NOTICE_MS = 2_500
MOST_VIEWERS = 500


@dataclass(eq=False)
class Connection:
    socket: Socket
    ticket: Ticket
    seats: tuple[int, ...]
    """Empty for a spectator."""
    is_ready: bool = False
    has_paused: bool = False
    has_snapshot: bool = False
    wants_snapshots: bool = False
    shown_seat: int | None = None
    away: list[int] = field(default_factory=list)
    volunteered_at: float | None = None
    status: wire.Status | None = None
    heard_at: float = field(default_factory=server_ms)

    def send(self, message: wire.Message) -> None:
        self.socket.send(wire.encode(message))


class Attendance:
    def __init__(self, table: Table, changed: asyncio.Event) -> None:
        self.connections: dict[UUID, Connection] = {}
        self.gone: tuple[int, ...] = ()
        """The seats whose going has ended the match."""
        self.cancels = False
        self.has_new_lineup = False
        self._is_dismissed = False
        self._table = table
        self._changed = changed

    @property
    def viewers(self) -> int:
        return sum(not connection.seats for connection in self.connections.values())

    @property
    def owes_a_verdict(self) -> bool:
        """Someone who has finished need not stay to see whether a missing rival comes back."""
        referee = self._table.referee
        return not self._is_dismissed and 0 < len(referee.players) < len(referee.allowances)

    def join(self, socket: Socket, ticket: Ticket) -> Connection:
        """The newest socket takes the seat: it often arrives before the old one has closed."""
        self._is_dismissed = False
        if old := self.connections.get(ticket.player_id):
            self.drop(old, Close.REPLACED)
        connection = Connection(socket, ticket, self._table.lineup.seats_of(ticket.player_id))
        if connection.seats or self.viewers < MOST_VIEWERS:
            self.connections[ticket.player_id] = connection
        else:
            socket.close(Close.FULL)
        self._changed.set()
        return connection

    def holds(self, connection: Connection) -> bool:
        return self.connections.get(connection.ticket.player_id) is connection

    def drop(self, connection: Connection, code: Close) -> None:
        connection.socket.close(code)
        if self.holds(connection):
            del self.connections[connection.ticket.player_id]
            self._stop_clocks(connection)
            self._changed.set()

    def drop_all(self, code: Close) -> None:
        self._is_dismissed = True
        self._changed.set()
        for connection in list(self.connections.values()):
            self.drop(connection, code)

    def obey(self, connection: Connection, command: wire.Command) -> None:
        if isinstance(command, wire.Volunteer):
            is_offer = command.is_willing and connection.ticket.may_play
            connection.volunteered_at = server_ms() if is_offer else None
        elif isinstance(command, wire.Snapshots):
            # Apart, every input brings a verdict, and a snapshot holds a whole song.
            connection.wants_snapshots = self._table.game.timing.shared
        elif isinstance(command, wire.Ready):
            connection.is_ready, connection.has_paused = True, False
        elif not self._live_seats(connection):  # A spectator, or someone whose own run is over.
            if isinstance(command, wire.Leave):
                self.drop(connection, Close.DONE)
        elif isinstance(command, wire.Leave):
            self.gone = self.gone or connection.seats
        elif self._table.can_pause:
            connection.is_ready, connection.has_paused = False, self._table.is_solo
            self._stop_clocks(connection)
        self._changed.set()

    def take(self) -> None:
        """A clock runs when its players are ready. An online match waits only so long."""
        table, now = self._table, server_ms()
        for connection in list(self.connections.values()):
            if now - connection.heard_at >= table.game.timing.silence_ms:
                self.drop(connection, Close.RETRY)
        if not (table.is_solo or self._is_dismissed):  # Being sent away is no absence.
            table.grace.excuse(now - 1000 * uptime.steady_s)
            table.grace.count(self._missing(now), now, table.clocks_ms())
            self._apply_the_rule(now)
        started = table.resume(self._missing(now))
        for connection in self.connections.values():
            if table.clocks[self.seat_shown_to(connection)] in started:
                connection.has_snapshot = False

    def seat_shown_to(self, connection: Connection) -> int:
        """A spectator follows one seat for as long as it plays, and then another that does."""
        if connection.seats or self._table.game.timing.shared:
            return (*connection.seats, 0)[0]
        referee, shown = self._table.referee, connection.shown_seat or 0

        def dullness(seat: int) -> tuple[bool, bool, bool]:
            has_finished = referee.game.rules.next_wake(referee.state, seat) is None
            return has_finished, self._table.clocks[seat].runs_from is None, seat != shown

        return min(range(len(referee.frontiers)), key=dullness)

    def next_change_at(self) -> float:
        """When somebody's silence or absence will next call for something."""
        waits_ms = (NOTICE_MS, self._table.game.timing.silence_ms)
        moments = [c.heard_at + wait_ms for c in self.connections.values() for wait_ms in waits_ms]
        moments += self._table.grace.deadlines().values()
        now = server_ms()
        return min((moment for moment in moments if moment > now - 5), default=now + NOTICE_MS)

    def _live_seats(self, connection: Connection) -> list[int]:
        return [seat for seat in connection.seats if seat in self._table.referee.players]

    def _stop_clocks(self, connection: Connection) -> None:
        for seat in self._live_seats(connection):
            self._table.clocks[seat].stop()

    def _missing(self, now: float) -> list[int]:
        """A silent seat is missing even while its socket is given time to recover."""
        here = [c for c in self.connections.values() if c.is_ready and now - c.heard_at < NOTICE_MS]
        present = {seat for connection in here for seat in connection.seats}
        return [seat for seat in self._table.referee.players if seat not in present]

    def _apply_the_rule(self, now: float) -> None:
        table = self._table
        deadlines = table.grace.deadlines()
        overdue = tuple(seat for seat, deadline in deadlines.items() if deadline <= now)
        people = len(table.referee.allowances)
        # While everyone is away, the first one back is the one who stayed.
        if self.gone or not overdue or len(overdue) < len(deadlines) == people:
            return
        rule = table.lineup.absence_rule
        if rule is OnAbsence.SUBSTITUTE and table.has_begun and len(overdue) < people:
            for seat in overdue:
                self._substitute(seat)
        else:
            self.gone, self.cancels = overdue, rule is OnAbsence.CANCEL

    def _substitute(self, seat: int) -> None:
        table, everyone = self._table, list(self.connections.values())
        volunteers = [c for c in everyone if c.volunteered_at and not c.seats]
        volunteer = min(volunteers, key=lambda c: c.volunteered_at or 0, default=None)
        table.clocks[seat].stop()
        for connection in everyone:
            if seat in connection.seats:
                connection.seats, connection.volunteered_at = (), None
        if volunteer:
            volunteer.seats, volunteer.is_ready = (seat,), False
            table.substitute(seat, Occupant(volunteer.ticket.player_id))
        else:
            levels = list(table.game.bot_levels)
            table.substitute(seat, Occupant(bot_level=levels[len(levels) // 2]))
        self.has_new_lineup = True
        self._changed.set()
