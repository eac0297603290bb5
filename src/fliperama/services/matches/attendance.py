"""Who is connected to a match, and what becomes of the seat of someone who is not."""

import asyncio
from dataclasses import dataclass, field
from uuid import UUID

from fliperama.bus.uptime import uptime
from fliperama.contracts.matches import AbsenceRule, Occupant
from fliperama.contracts.sockets import CloseCode, Socket
from fliperama.services.matches import protocol
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.match_state import MatchState
from fliperama.services.matches.spectators import Spectators, SpectatorSocket
from fliperama.services.matches.tickets import MatchTicket

NOTICE_MS = 2_500
MAX_VIEWERS = 2_500
VOLUNTEER_SILENCE_MS = 5_000


@dataclass(eq=False, slots=True)
class MatchConnection:
    socket: Socket
    outlet: Socket | SpectatorSocket
    """Where messages go: the socket itself, or a spectator's place in the stands."""
    ticket: MatchTicket
    seats: tuple[int, ...]
    """Empty for a spectator."""
    is_here: bool = False
    is_ready: bool = False
    has_paused: bool = False
    resends: bool = False
    """Whether it will send its inputs again on its next socket, if this one is closed."""
    shown_seat: int | None = None
    away: list[int] = field(default_factory=list)
    volunteered_at: float | None = None
    status: protocol.Status | None = None
    heard_at: float = field(default_factory=server_ms)

    def send(self, message: protocol.Message) -> None:
        self.outlet.send(protocol.encode(message))


class Attendance:
    def __init__(self, table: MatchState, changed: asyncio.Event) -> None:
        self.connections: dict[UUID, MatchConnection] = {}
        self.seated: list[MatchConnection] = []
        self.unserved: set[MatchConnection] = set()
        """Those who are owed a snapshot."""
        self.fed: set[MatchConnection] = set()
        """Those who want one after every verdict."""
        self.gone: tuple[int, ...] = ()
        """The seats whose going has ended the match."""
        self.cancels = False
        self.has_new_lineup = False
        self._is_dismissed = False
        self._stands = Spectators()
        self._table = table
        self._changed = changed

    @property
    def viewers(self) -> int:
        return len(self.connections) - len(self.seated)

    @property
    def owes_a_verdict(self) -> bool:
        """Someone who has finished need not stay to see whether a missing rival comes back."""
        referee = self._table.referee
        return not self._is_dismissed and 0 < len(referee.players) < len(referee.allowances)

    def has_newer_ticket(self, ticket: MatchTicket) -> bool:
        """After a stall, an attempt that the browser gave up on can arrive behind its successor."""
        present = self.connections.get(ticket.player_id)
        return present is not None and present.ticket.issued_ms > ticket.issued_ms

    def join(self, socket: Socket, ticket: MatchTicket) -> MatchConnection:
        """The newest socket takes the seat: it often arrives before the old one has closed."""
        self._is_dismissed = False
        if old := self.connections.get(ticket.player_id):
            self.drop(old, CloseCode.REPLACED)
        seats = self._table.lineup.seats_of(ticket.player_id)
        outlet = socket if seats else SpectatorSocket(socket, self._stands)
        connection = MatchConnection(socket, outlet, ticket, seats)
        if seats or self.viewers < MAX_VIEWERS:
            self.connections[ticket.player_id], connection.is_here = connection, True
            self.unserved.add(connection)
            self.seated += [connection] if seats else []
        else:
            socket.close(CloseCode.FULL)
        self._changed.set()
        return connection

    def drop(self, connection: MatchConnection, code: CloseCode) -> None:
        connection.outlet.close(code)
        if connection.is_here:
            connection.is_here = False
            del self.connections[connection.ticket.player_id]
            self.unserved.discard(connection)
            self.fed.discard(connection)
            self.seated = [other for other in self.seated if other is not connection]
            self._stop_clocks(connection)
            self._changed.set()

    def drop_all(self, code: CloseCode) -> None:
        self._is_dismissed = True
        self._changed.set()
        for connection in list(self.connections.values()):
            self.drop(connection, code)

    def obey(self, connection: MatchConnection, command: protocol.Command) -> None:
        if isinstance(command, protocol.Volunteer):
            is_offer = command.is_willing and connection.ticket.may_play
            connection.volunteered_at = server_ms() if is_offer else None
        elif isinstance(command, protocol.Snapshots):
            # Apart, every input brings a verdict, and a snapshot holds a whole song.
            self.fed.update([connection] if self._table.game.timing.shared else [])
        elif isinstance(command, protocol.Ready):
            connection.is_ready, connection.has_paused = True, False
        elif not self._live_seats(connection):  # A spectator, or someone whose own run is over.
            if isinstance(command, protocol.Leave):
                self.drop(connection, CloseCode.DONE)
        elif isinstance(command, protocol.Leave):
            self.gone = self.gone or connection.seats
        elif self._table.can_pause:
            connection.is_ready, connection.has_paused = False, self._table.is_solo
            self._stop_clocks(connection)
        self._changed.set()

    def take(self) -> None:
        """A clock runs when its players are ready. An online match waits only so long."""
        table, now = self._table, server_ms()
        for connection in self.seated:  # A spectator's dead link is left to the socket's heartbeat.
            if now - connection.heard_at >= table.game.timing.silence_ms:
                self.drop(connection, CloseCode.RETRY)
            elif now >= self._overdue_at(connection):
                table.rewind(connection.seats[0])
                self.drop(connection, CloseCode.RETRY)
        missing = self._missing(now)
        is_counted = not (table.is_solo or self._is_dismissed)  # Being sent away is no absence.
        if is_counted and (missing or not table.grace.has_everyone):
            table.grace.excuse(now - 1000 * uptime.steady_s)
            table.grace.count(missing, now, table.clocks_ms())
            self._apply_the_rule(now)
            missing = self._missing(now)
        if started := table.resume(missing):
            everyone = self.connections.values()
            self.unserved.update(
                c for c in everyone if table.clocks[self.seat_shown_to(c)] in started
            )

    def seat_shown_to(self, connection: MatchConnection) -> int:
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
        moments = [c.heard_at + wait_ms for c in self.seated for wait_ms in waits_ms]
        moments += map(self._overdue_at, self.seated)
        moments += self._table.grace.deadlines().values()
        now = server_ms()
        return min((moment for moment in moments if moment > now - 5), default=now + NOTICE_MS)

    def _overdue_at(self, connection: MatchConnection) -> float:
        """When a link that still trickles is too far behind, and is taken for lost.

        Otherwise its seat's allowance would run out, and hits on their way would become misses.
        """
        if not connection.resends:
            return float("inf")
        table = self._table
        awaited_ms = min(map(table.referee.awaited_ms, connection.seats))
        clock = table.clocks[connection.seats[0]]
        return clock.moment_of(awaited_ms + table.game.timing.silence_ms)

    def _live_seats(self, connection: MatchConnection) -> list[int]:
        return [seat for seat in connection.seats if seat in self._table.referee.players]

    def _stop_clocks(self, connection: MatchConnection) -> None:
        for seat in self._live_seats(connection):
            self._table.clocks[seat].stop()

    def _missing(self, now: float) -> list[int]:
        """A silent seat is missing even while its socket is given time to recover."""
        here = [c for c in self.seated if c.is_ready and now - c.heard_at < NOTICE_MS]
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
        if rule is AbsenceRule.SUBSTITUTE and table.has_begun and len(overdue) < people:
            for seat in overdue:
                self._substitute(seat)
        else:
            self.gone, self.cancels = overdue, rule is AbsenceRule.CANCEL

    def _substitute(self, seat: int) -> None:
        table, everyone = self._table, list(self.connections.values())
        heard = [c for c in everyone if server_ms() - c.heard_at < VOLUNTEER_SILENCE_MS]
        volunteers = [c for c in heard if c.volunteered_at and not c.seats]
        volunteer = min(volunteers, key=lambda c: c.volunteered_at or 0, default=None)
        table.clocks[seat].stop()
        for connection in everyone:
            if seat in connection.seats:
                connection.seats, connection.volunteered_at = (), None
        if volunteer:
            if isinstance(volunteer.outlet, SpectatorSocket):
                volunteer.outlet.flush()
            volunteer.seats, volunteer.is_ready, volunteer.outlet = (seat,), False, volunteer.socket
            table.substitute(seat, Occupant(volunteer.ticket.player_id))
        else:
            levels = list(table.game.bot_levels)
            table.substitute(seat, Occupant(bot_level=levels[len(levels) // 2]))
        self.seated = [connection for connection in everyone if connection.seats]
        self.has_new_lineup = True
        self._changed.set()
