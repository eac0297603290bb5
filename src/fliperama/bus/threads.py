"""Joins the event loop to the threads on which database work and the bus run."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import close_old_connections

from fliperama import bus
from fliperama.contracts.messages import Request

Arguments = TypeVarTuple("Arguments")
Returned = TypeVar("Returned")

# Apart, so that a slow answer holds up no result.
_database = ThreadPoolExecutor(max_workers=2, thread_name_prefix="database")
_asking = ThreadPoolExecutor(max_workers=4, thread_name_prefix="asking")


class DedicatedThread:
    """For frequent work that nothing else may delay.

    Within `with`, it keeps its database connection: fetching one costs more than a query.
    """

    def __init__(self, name: str) -> None:
        self._pool = ThreadPoolExecutor(max_workers=1, thread_name_prefix=name)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._pool.submit(close_old_connections)

    async def run(
        self, function: Callable[[*Arguments], Returned], *arguments: *Arguments
    ) -> Returned:
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._pool, function, *arguments
            )
        except Exception:
            self._pool.submit(close_old_connections)
            raise


async def off_loop(function: Callable[[*Arguments], Returned], *arguments: *Arguments) -> Returned:
    return await _run_in(_database, lambda: function(*arguments))


async def ask_off_loop(request: Request[Returned]) -> Returned:
    return await _run_in(_asking, lambda: bus.ask(request))


def subscribe_on_loop(topic: str, receive: Callable[[str], None]) -> Callable[[], None]:
    """As `bus.subscribe`, but `receive` runs on the event loop that calls this."""
    loop = asyncio.get_running_loop()

    def hand_over(update: str) -> None:
        loop.call_soon_threadsafe(receive, update)

    return bus.subscribe(topic, hand_over)


async def _run_in(pool: ThreadPoolExecutor, job: Callable[[], Returned]) -> Returned:
    def call() -> Returned:
        try:
            return job()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(pool, call)
