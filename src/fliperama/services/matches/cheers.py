"""Gathers spectators' cheers, and passes them on a few times a second, however many there are."""

import asyncio

from fliperama.services.matches import protocol
from fliperama.services.matches.attendance import Attendance, MatchConnection

GATHER_S = 0.25
MIN_GAP_MS = 700
"""A spectator's cheer is dropped if it comes sooner than this after their last."""


class Cheers:
    def __init__(self, attendance: Attendance) -> None:
        self._attendance = attendance
        self._counts = [0] * protocol.EMOTES

    def take(self, connection: MatchConnection, cheer: protocol.Cheer, now: float) -> None:
        if cheer.emote is None:
            connection.hears_cheers = True
        elif connection.ticket.may_cheer and not connection.seats:
            if now - connection.cheered_at < MIN_GAP_MS:
                return
            if not any(self._counts):
                asyncio.get_running_loop().call_later(GATHER_S, self._pass_on)
            connection.cheered_at = now
            self._counts[cheer.emote] += 1

    def _pass_on(self) -> None:
        text = protocol.encode(protocol.Cheered(self._counts))
        self._counts = [0] * protocol.EMOTES
        for connection in self._attendance.connections.values():
            if connection.hears_cheers:
                connection.outlet.send(text)
