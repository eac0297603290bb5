"""Lets code on the event loop run blocking database and bus calls on threads."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import close_old_connections

from fliperama import bus
from fliperama.contracts.messages import Request

Arguments = TypeVarTuple("Arguments")
Returned = TypeVar("Returned")

# The pools are separate, so that a slow request cannot delay the saving of a match's result.
_database_pool = ThreadPoolExecutor(max_workers=2, thread_name_prefix="database")
_request_pool = ThreadPoolExecutor(max_workers=4, thread_name_prefix="asking")


class DedicatedThread:
    """A thread for one frequent task that must not queue behind other work.

    It keeps its database connection until the `with` ends: getting one costs more than a query.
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
    return await _run_in(_database_pool, lambda: function(*arguments))


async def ask_off_loop(request: Request[Returned]) -> Returned:
    return await _run_in(_request_pool, lambda: bus.ask(request))


def subscribe_on_loop(topic: str, receive: Callable[[str], None]) -> Callable[[], None]:
    """Like `bus.subscribe`, but `receive` runs on the event loop that calls this."""
    loop = asyncio.get_running_loop()

    def forward(update: str) -> None:
        loop.call_soon_threadsafe(receive, update)

    return bus.subscribe(topic, forward)


async def _run_in(pool: ThreadPoolExecutor, job: Callable[[], Returned]) -> Returned:
    def call() -> Returned:
        try:
            return job()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(pool, call)
