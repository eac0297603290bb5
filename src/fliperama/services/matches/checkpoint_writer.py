"""Saves the checkpoints of a node's matches in batches, as a commit costs far more than a row."""

import asyncio
from contextlib import suppress

from fliperama import bus
from fliperama.contracts.matches import LIVE_MATCHES_TOPIC, LiveMatchesChanged
from fliperama.runtime.threads import DedicatedThread
from fliperama.services.matches import checkpoint_batches
from fliperama.services.matches.checkpoint_batches import CheckpointWrite
from fliperama.services.matches.leases import Superseded

BATCH_GAP_S = 0.1
"""The wait after a batch. A checkpoint that finds the writer idle is written at once."""
MAX_BATCH_SIZE = 200
LINGER_S = 1.0
"""An idle writer keeps its database connection this long, as getting one is costly too."""
ANNOUNCE_DELAY_S = 1.0
"""Changes to the list of live matches are gathered, because each makes every open list reload."""


class CheckpointWriter:
    def __init__(self) -> None:
        self._waiting: list[tuple[CheckpointWrite, asyncio.Future[None]]] = []
        self._has_work = asyncio.Event()
        self._thread = DedicatedThread("checkpoints")
        self._writing: asyncio.Task[None] | None = None
        self._announcing: asyncio.Task[None] | None = None

    def save(self, row: CheckpointWrite) -> asyncio.Future[None]:
        """Queue a checkpoint. The future is done once it is committed, or raises `Superseded`."""
        saving = asyncio.get_running_loop().create_future()
        self._waiting.append((row, saving))
        self._has_work.set()
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        return saving

    async def _write_all(self) -> None:
        with self._thread:
            while batch := self._waiting[:MAX_BATCH_SIZE]:
                del self._waiting[:MAX_BATCH_SIZE]
                await self._write(batch)
                if len(batch) < MAX_BATCH_SIZE:
                    await asyncio.sleep(BATCH_GAP_S)
                if not self._waiting:
                    await self._linger()

    async def _linger(self) -> None:
        self._has_work.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER_S):
                await self._has_work.wait()

    async def _write(self, batch: list[tuple[CheckpointWrite, asyncio.Future[None]]]) -> None:
        failure: Exception | None = None
        try:
            written = await self._thread.run(checkpoint_batches.save, [row for row, _ in batch])
        except Exception as error:
            written, failure = set(), error
        for row, saving in batch:
            if saving.cancelled():
                continue
            if row.match_id in written:
                saving.set_result(None)
            else:
                saving.set_exception(failure or Superseded())
        is_due = self._announcing is None or self._announcing.done()
        if is_due and any(row.listing for row, _ in batch):
            self._announcing = asyncio.create_task(_announce())


async def _announce() -> None:
    await asyncio.sleep(ANNOUNCE_DELAY_S)
    bus.push_now(LIVE_MATCHES_TOPIC, LiveMatchesChanged())
