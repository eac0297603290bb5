"""A raid in memory: its fight, its clock and its seats, restored from a checkpoint."""

import asyncio
from uuid import UUID

import msgspec

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Input, Result
from fliperama.contracts.raid_rules import MAX_SEATS, REMOVE, ROOM
from fliperama.runtime.threads import off_loop
from fliperama.services.matches import store
from fliperama.services.matches.checkpoint_batches import CheckpointWrite
from fliperama.services.matches.checkpoint_writer import CheckpointWriter
from fliperama.services.matches.clock import MatchClock
from fliperama.services.matches.raids.store import RaidBatch, RaidCheckpoint, Seat, finish, setup_of
from fliperama.services.matches.store import StoredMatch

MAX_AHEAD_MS = 250
"""How far ahead of the server's clock a stamp may be. It may be any distance behind."""


class RaidState:
    def __init__(self, saved: StoredMatch, writer: CheckpointWriter) -> None:
        assert saved.fixture.raid is not None
        self._saved, self._writer = saved, writer
        self.fixture, self.terms, self.fence = saved.fixture, saved.fixture.raid, saved.fence
        self.raid = find_game(saved.fixture.game).require_raid()
        last = (
            msgspec.json.decode(saved.checkpoint, type=RaidCheckpoint) if saved.checkpoint else None
        )
        setup = setup_of(saved.fixture, saved.material)
        self.fight = self.raid.start(setup, saved.seed, bytes(last.state) if last else None)
        self.clock = MatchClock(last.clock_ms if last else 0)
        self.has_begun = bool(last and last.has_begun)
        self.seats = last.seats if last else []
        self._numbers = {seat.player_id: number for number, seat in enumerate(self.seats)}
        self._batch = RaidBatch()
        self._settled_time = int(self.clock.base_ms)

    def seat_of(self, player_id: UUID) -> int | None:
        return self._numbers.get(player_id)

    def add_seat(self, player_id: UUID) -> int | None:
        """Returns None if the raid is full. The fight learns of the seat from its first input."""
        if len(self.seats) >= MAX_SEATS:
            return None
        self._numbers[player_id] = len(self.seats)
        self.seats.append(Seat(player_id))
        return len(self.seats) - 1

    def is_legal(self, seat: int | None, time: int) -> bool:
        earliest = 0 if seat is None else self.fight.frontier(seat)
        return earliest <= time <= self.clock.now_ms() + MAX_AHEAD_MS

    def take(self, move: Input) -> None:
        self.fight.take(move)
        self._batch.inputs.append(move)

    def take_for(self, seat: int, value: int) -> None:
        """Make an input on the player's behalf."""
        self.seats[seat].is_removed |= value == REMOVE
        self.take(Input(seat, self.fight.frontier(seat), value))

    @property
    def has_moved_on(self) -> bool:
        """False before the start and during a count-in."""
        return int(self.clock.now_ms()) > self._settled_time

    def settle(self) -> msgspec.Raw:
        """Returns the screens' frame, which the replay keeps too."""
        self._settled_time = int(self.clock.now_ms())
        frame = msgspec.Raw(msgspec.json.encode(self.fight.settle(self._settled_time)))
        if self.has_begun:
            self._batch.inputs.append(Input(ROOM, self._settled_time, 0))
            self._batch.frames.append(frame)
        return frame

    def save(self) -> asyncio.Future[None]:
        """Play goes on meanwhile. If it fails, the raid must be loaded again."""
        batch, self._batch = self._batch, RaidBatch()
        state = msgspec.Raw(self.fight.save())
        checkpoint = RaidCheckpoint(state, self.clock.now_ms(), self.has_begun, self.seats)
        return self._writer.save(
            CheckpointWrite(
                match_id=self.fixture.match_id,
                fence=self.fence,
                checkpoint=msgspec.json.encode(checkpoint),
                listing=None,
                expires_at=store.expiry(self.fixture),
                inputs=msgspec.json.encode(batch) if batch.inputs else None,
                new_lineup=None,
            )
        )

    async def end(self, result: Result) -> None:
        """A raid in which nobody played is cancelled."""
        gone = self.fight.absentees()
        if len(gone) == len(self.seats):
            await off_loop(store.cancel, self.fixture.match_id, (), None, self.fence)
        else:
            await off_loop(finish, self._saved, self.seats, self._batch, result, gone)
