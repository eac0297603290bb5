"""Gathers changes, so that a burst of them costs little more than one."""

import asyncio
import contextvars
import logging
import random
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from fliperama.contracts.messages import Refusal
from fliperama.runtime.work_queue import Overloaded

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item", bound=Hashable)

RETRY_S = (1.0, 3.0)

logger = logging.getLogger(__name__)


class Batches(Generic[Key, Item]):
    """Processes the items of each key in batches, one batch at a time, on the event loop.

    The first item goes at once. `process` returns how many seconds to rest before the key's next
    batch. An item waits only once however often it is added, which bounds the backlog. A batch
    that fails is tried again.
    """

    def __init__(self, process: Callable[[Key, list[Item]], Awaitable[float]]) -> None:
        self._process = process
        self._waiting: dict[Key, dict[Item, None]] = {}
        self._tasks: dict[Key, asyncio.Task[None]] = {}

    def add(self, key: Key, *items: Item) -> None:
        self._waiting.setdefault(key, {}).update(dict.fromkeys(items))
        if key not in self._tasks:
            # The batch is everybody's, so it must not log under the id of whoever added first.
            self._tasks[key] = asyncio.create_task(self._run(key), context=contextvars.Context())

    def is_waiting(self, key: Key, item: Item) -> bool:
        return item in self._waiting.get(key, ())

    async def _run(self, key: Key) -> None:
        try:
            while items := list(self._waiting.pop(key, ())):
                try:
                    rest_s = await self._process(key, items)
                except Exception as error:
                    if not isinstance(error, Refusal | Overloaded):
                        logger.exception("A live update failed, and will be tried again")
                    self.add(key, *items)
                    rest_s = random.uniform(*RETRY_S)
                await asyncio.sleep(rest_s)
        finally:
            del self._tasks[key]
