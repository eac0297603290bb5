"""Records who is connected to a match, and decides what becomes of a missing player's seat."""

import asyncio
from dataclasses import dataclass, field
from math import inf
from uuid import UUID

from fliperama.contracts.matches import AbsenceRule, Occupant
from fliperama.contracts.sockets import CloseCode, Socket
from fliperama.runtime.uptime import uptime
from fliperama.services.matches import protocol
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.match_state import MatchState
from fliperama.services.matches.spectators import Spectators, SpectatorSocket
from fliperama.services.matches.tickets import MatchTicket

MISSING_AFTER_MS = 2_500
"""A player who has been silent for this long is missing, even if their socket is still open."""
MAX_VIEWERS = 2_500
VOLUNTEER_SILENCE_MS = 5_000
"""A spectator who has been silent for longer is passed over as a substitute."""


@dataclass(eq=False, slots=True)
class MatchConnection:
    """One socket's place in a match, as a player or a spectator, and what it was last told."""

    socket: Socket
    outlet: Socket | SpectatorSocket
    """Where messages go: the socket itself or, for a spectator, a queue in front of it."""
    ticket: MatchTicket
    seats: tuple[int, ...]
    """Empty for a spectator."""
    is_connected: bool = False
    is_ready: bool = False
    has_paused: bool = False
    resends: bool = False
    """Whether the client will send its inputs again on its next socket, if this one is closed."""
    shown_seat: int | None = None
    away: list[int] = field(default_factory=list)
    volunteered_at: float | None = None
    hears_cheers: bool = False
    cheered_at: float = -inf
    status: protocol.ClockStatus | None = None
    heard_at: float = field(default_factory=server_ms)

    def send(self, message: protocol.MatchMessage) -> None:
        self.outlet.send(protocol.encode(message))


class Attendance:
    """The connections of one match. It stops and starts the clocks as players go and come."""

    def __init__(self, match: MatchState, changed: asyncio.Event) -> None:
        self.connections: dict[UUID, MatchConnection] = {}
        self.seated: list[MatchConnection] = []
        self.awaiting_snapshot: set[MatchConnection] = set()
        self.snapshot_subscribers: set[MatchConnection] = set()
        """The connections that have asked for a snapshot after every decision."""
        self.gone: tuple[int, ...] = ()
        """The seats whose leaving has ended the match."""
        self.cancels = False
        """Whether the match is to end with no result."""
        self.has_new_lineup = False
        self._dropped_everyone = False
        self._spectators = Spectators()
        self._match = match
        self._changed = changed

    @property
    def viewers(self) -> int:
        return len(self.connections) - len(self.seated)

    @property
    def must_run_unattended(self) -> bool:
        """Whether a player has finished and another has not.

        The match then runs even with nobody connected, so that the player who has finished need not
        stay to see whether a missing rival comes back.
        """
        referee = self._match.referee
        return not self._dropped_everyone and 0 < len(referee.players) < len(referee.allowances)

    def has_newer_ticket(self, ticket: MatchTicket) -> bool:
        """Whether the player is already connected with a later ticket.

        After a stall, an attempt that the browser gave up on can arrive behind its successor.
        """
        present = self.connections.get(ticket.player_id)
        return present is not None and present.ticket.issued_ms > ticket.issued_ms

    def join(self, socket: Socket, ticket: MatchTicket) -> MatchConnection:
        """Add a socket. It replaces the player's old one, which often has not closed yet."""
        self._dropped_everyone = False
        if old := self.connections.get(ticket.player_id):
            self.drop(old, CloseCode.REPLACED)
        seats = self._match.lineup.seats_of(ticket.player_id)
        self._match.grace.note_connection(seats)
        outlet = socket if seats else SpectatorSocket(socket, self._spectators)
        connection = MatchConnection(socket, outlet, ticket, seats)
        if seats or self.viewers < MAX_VIEWERS:
            self.connections[ticket.player_id], connection.is_connected = connection, True
            self.awaiting_snapshot.add(connection)
            self.seated += [connection] if seats else []
        else:
            socket.close(CloseCode.FULL)
        self._changed.set()
        return connection

    def drop(self, connection: MatchConnection, code: CloseCode) -> None:
        connection.outlet.close(code)
        if connection.is_connected:
            connection.is_connected = False
            del self.connections[connection.ticket.player_id]
            self.awaiting_snapshot.discard(connection)
            self.snapshot_subscribers.discard(connection)
            self.seated = [other for other in self.seated if other is not connection]
            self._stop_clocks(connection)
            self._changed.set()

    def drop_all(self, code: CloseCode) -> None:
        self._dropped_everyone = True
        self._changed.set()
        for connection in list(self.connections.values()):
            self.drop(connection, code)

    def handle_command(
        self, connection: MatchConnection, command: protocol.AttendanceCommand
    ) -> None:
        if isinstance(command, protocol.SubstituteOffer):
            is_offer = command.is_willing and connection.ticket.may_play
            connection.volunteered_at = server_ms() if is_offer else None
        elif isinstance(command, protocol.SnapshotSubscription):
            # A snapshot can be large, so one for every input would cost too much.
            if not self._match.timeline.decides_on_every_input:
                self.snapshot_subscribers.add(connection)
        elif isinstance(command, protocol.PlayerReady):
            connection.is_ready, connection.has_paused = True, False
        elif not self._playing_seats(connection):  # A spectator, or a player who has finished.
            if isinstance(command, protocol.LeaveRequest):
                self.drop(connection, CloseCode.DONE)
        elif isinstance(command, protocol.LeaveRequest):
            self.gone = self.gone or connection.seats
        elif self._match.can_pause:
            connection.is_ready, connection.has_paused = False, self._match.is_solo
            self._stop_clocks(connection)
        self._changed.set()

    def update(self) -> None:
        """Drop dead links, count absences, and start each clock whose players are ready."""
        match, now = self._match, server_ms()
        for connection in self.seated:  # A spectator's dead link is left to the socket's heartbeat.
            if now - connection.heard_at >= match.timeline.silence_ms:
                self.drop(connection, CloseCode.RETRY)
            elif now >= self._overdue_at(connection):
                match.rewind(connection.seats[0])
                self.drop(connection, CloseCode.RETRY)
        missing = self._missing(now)
        # Players whom the server has sent away, as it does when it stops, are not absent.
        is_counted = not (match.is_solo or self._dropped_everyone)
        if is_counted and (missing or not match.grace.has_everyone):
            match.grace.excuse(now - 1000 * uptime.seconds_since_outage)
            match.grace.count(missing, now, match.clocks_ms())
            self._apply_absence_rule(now)
            missing = self._missing(now)
        if started := match.resume(missing):
            everyone = self.connections.values()
            self.awaiting_snapshot.update(
                c for c in everyone if match.clocks[self.seat_shown_to(c)] in started
            )

    def seat_shown_to(self, connection: MatchConnection) -> int:
        """A spectator follows one seat for as long as it plays, and then another that does."""
        if connection.seats or not self._match.timeline.seats_play_apart:
            return (*connection.seats, 0)[0]
        referee, shown = self._match.referee, connection.shown_seat or 0

        def preference(seat: int) -> tuple[bool, bool, bool]:
            has_finished = referee.game.rules.next_wake(referee.state, seat) is None
            return has_finished, self._match.clocks[seat].runs_from is None, seat != shown

        return min(range(len(referee.frontiers)), key=preference)

    def next_change_at(self) -> float:
        """The server time at which a silence or an absence will next need `update`."""
        now, silence_ms = server_ms(), self._match.timeline.silence_ms
        moments = list(self._match.grace.deadlines().values())
        for c in self.seated:
            moments += c.heard_at + MISSING_AFTER_MS, c.heard_at + silence_ms, self._overdue_at(c)
        ahead = [moment for moment in moments if moment > now - 5]
        return min(ahead) if ahead else now + MISSING_AFTER_MS

    def _overdue_at(self, connection: MatchConnection) -> float:
        """The server time at which a slow link is so far behind that it is treated as lost.

        If it were kept, its seat's allowance would run out, and hits that are still on their way
        would become misses.
        """
        if not connection.resends:
            return inf
        match = self._match
        awaited_ms = min(map(match.referee.awaited_ms, connection.seats))
        clock = match.clocks[connection.seats[0]]
        return clock.moment_of(awaited_ms + match.timeline.silence_ms)

    def _playing_seats(self, connection: MatchConnection) -> list[int]:
        return [seat for seat in connection.seats if seat in self._match.referee.players]

    def _stop_clocks(self, connection: MatchConnection) -> None:
        for seat in self._playing_seats(connection):
            self._match.clocks[seat].stop()

    def _missing(self, now: float) -> list[int]:
        """The seats that have something left to play, and no player who is ready and responsive."""
        here = [c for c in self.seated if c.is_ready and now - c.heard_at < MISSING_AFTER_MS]
        present = {seat for connection in here for seat in connection.seats}
        return [seat for seat in self._match.referee.players if seat not in present]

    def _apply_absence_rule(self, now: float) -> None:
        match = self._match
        deadlines = match.grace.deadlines()
        overdue = tuple(seat for seat, deadline in deadlines.items() if deadline <= now)
        people = len(match.referee.allowances)
        # If everyone is away, wait for the last deadline: whoever comes back first has stayed.
        if self.gone or not overdue or len(overdue) < len(deadlines) == people:
            return
        rule = match.lineup.absence_rule
        if rule is AbsenceRule.SUBSTITUTE and match.has_begun and len(overdue) < people:
            for seat in overdue:
                self._substitute(seat)
        elif rule is AbsenceRule.CANCEL:
            self.gone, self.cancels = overdue, True
        else:
            self.gone = overdue

    def _substitute(self, seat: int) -> None:
        """Give the seat to the spectator who volunteered first or, failing that, to the AI."""
        match, everyone = self._match, list(self.connections.values())
        heard = [c for c in everyone if server_ms() - c.heard_at < VOLUNTEER_SILENCE_MS]
        volunteers = [c for c in heard if c.volunteered_at and not c.seats]
        volunteer = min(volunteers, key=lambda c: c.volunteered_at or 0, default=None)
        match.clocks[seat].stop()
        for connection in everyone:
            if seat in connection.seats:
                connection.seats, connection.volunteered_at = (), None
        if volunteer:
            if isinstance(volunteer.outlet, SpectatorSocket):
                volunteer.outlet.flush()
            volunteer.seats, volunteer.is_ready, volunteer.outlet = (seat,), False, volunteer.socket
            match.substitute(seat, Occupant(volunteer.ticket.player_id))
        else:
            levels = list(match.game.bot_levels)
            match.substitute(seat, Occupant(bot_level=levels[len(levels) // 2]))
        self.seated = [connection for connection in everyone if connection.seats]
        self.has_new_lineup = True
        self._changed.set()
