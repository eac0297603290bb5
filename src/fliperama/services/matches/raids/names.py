"""Keeps a raid's screens supplied with the name of each seat."""

import asyncio
from contextlib import suppress

from fliperama.contracts.accounts import LookUpNames, NameRule
from fliperama.contracts.messages import Refusal
from fliperama.contracts.tournaments.controls import GetNameRule
from fliperama.runtime.threads import ask_off_loop
from fliperama.services.matches.raids.attendance import RaidAttendance
from fliperama.services.matches.raids.protocol import SeatNames
from fliperama.services.matches.raids.state import RaidState

GATHER_S = 0.3


class NameFeed:
    def __init__(self, raid: RaidState, attendance: RaidAttendance) -> None:
        self._raid, self._attendance = raid, attendance
        self._is_stale = asyncio.Event()

    def refresh(self) -> None:
        self._is_stale.set()

    async def run(self) -> None:
        """While a service is down, the heroes go without names."""
        while await self._is_stale.wait():
            self._is_stale.clear()
            if self._attendance.screens and not await self._send():
                self._is_stale.set()
            await asyncio.sleep(GATHER_S)

    async def _send(self) -> bool:
        night, seats = self._raid.terms.night, list(self._raid.seats)
        with suppress(Refusal):
            rule = await ask_off_loop(GetNameRule(night)) if night else NameRule.ANY
            known = await ask_off_loop(LookUpNames(frozenset(s.player_id for s in seats), rule))
            names = ["" if seat.is_removed else known.get(seat.player_id, "") for seat in seats]
            self._attendance.broadcast(SeatNames(names), self._attendance.screens)
            return True
        return False
