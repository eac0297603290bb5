"""The sockets of one raid: phones, which play, and screens, which show the room."""

from dataclasses import dataclass, field
from uuid import UUID

from fliperama.contracts.raid_rules import LEAVE, MAX_SEATS, REMOVE
from fliperama.contracts.sockets import CloseCode, Socket
from fliperama.services.matches.clock import server_ms
from fliperama.services.matches.protocol import MatchMessage, encode
from fliperama.services.matches.raids.state import RaidState
from fliperama.services.matches.tickets import MatchTicket

MAX_SCREENS = 64
"""The host's screen always gets in."""
MAX_SCREENS_EACH = 2
MAX_PHONES = 2 * MAX_SEATS
PHONE_SILENCE_MS = 15_000
SCREEN_SILENCE_MS = 90_000
"""A hidden tab may run its timers only once a minute."""


@dataclass(eq=False, slots=True)
class RaidConnection:
    socket: Socket
    ticket: MatchTicket
    seat: int | None
    """None for a screen, and for a phone that has yet to enter."""
    is_connected: bool = False
    heard_at: float = field(default_factory=server_ms)

    def send(self, message: MatchMessage) -> None:
        self.socket.send(encode(message))


class RaidAttendance:
    def __init__(self, raid: RaidState) -> None:
        self.phones: dict[UUID, RaidConnection] = {}
        self.screens: list[RaidConnection] = []
        self.has_changed = False
        """Whether the screens need a new frame, even if the clock stands still."""
        self._raid = raid

    @property
    def everyone(self) -> list[RaidConnection]:
        return [*self.phones.values(), *self.screens]

    def has_newer_ticket(self, ticket: MatchTicket) -> bool:
        present = self.phones.get(ticket.player_id) if ticket.may_play else None
        return present is not None and present.ticket.issued_ms > ticket.issued_ms

    def join(self, socket: Socket, ticket: MatchTicket) -> RaidConnection:
        """A phone replaces its player's old one, which often has not closed yet."""
        seat = self._raid.seat_of(ticket.player_id) if ticket.may_play else None
        connection = RaidConnection(socket, ticket, seat)
        if ticket.may_play and (old := self.phones.get(ticket.player_id)):
            self.drop(old, CloseCode.REPLACED)
        if not ticket.may_play:
            own = [screen for screen in self.screens if screen.ticket.player_id == ticket.player_id]
            if len(own) >= MAX_SCREENS_EACH:
                self.drop(own[0], CloseCode.REPLACED)
        if seat is not None and self._raid.seats[seat].is_removed:
            socket.close(CloseCode.LOGGED_OUT)
        elif ticket.may_play and (seat is not None or len(self.phones) < MAX_PHONES):
            self.phones[ticket.player_id], connection.is_connected = connection, True
        elif not ticket.may_play and (len(self.screens) < MAX_SCREENS or ticket.is_host):
            self.screens.append(connection)
            connection.is_connected = self.has_changed = True
        else:
            socket.close(CloseCode.FULL if ticket.may_play else CloseCode.BUSY)
        return connection

    def drop(self, connection: RaidConnection, code: CloseCode) -> None:
        """During play a lost link is no input: the phone plays on, and will send what it did."""
        connection.socket.close(code)
        if not connection.is_connected:
            return
        connection.is_connected = False
        if not connection.ticket.may_play:
            self.screens.remove(connection)
            return
        del self.phones[connection.ticket.player_id]
        if connection.seat is not None and not self._raid.has_begun:
            self._raid.take_for(connection.seat, LEAVE)
            self.has_changed = True

    def drop_all(self, code: CloseCode) -> None:
        for connection in self.everyone:
            self.drop(connection, code)

    def drop_silent(self, now: float) -> None:
        for connection in self.everyone:
            limit_ms = PHONE_SILENCE_MS if connection.ticket.may_play else SCREEN_SILENCE_MS
            if now - connection.heard_at > limit_ms:
                self.drop(connection, CloseCode.RETRY)

    def remove(self, player_id: UUID) -> None:
        if phone := self.phones.get(player_id):
            self.drop(phone, CloseCode.LOGGED_OUT)
        seat = self._raid.seat_of(player_id)
        if seat is not None and not self._raid.seats[seat].is_removed:
            self._raid.take_for(seat, REMOVE)
            self.has_changed = True

    def broadcast(self, message: MatchMessage, to: list[RaidConnection] | None = None) -> None:
        text = encode(message)
        for connection in self.everyone if to is None else to:
            connection.socket.send(text)
