"""Joins the event loop to the threads on which database work and the bus run."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import close_old_connections

from fliperama import bus

Arguments = TypeVarTuple("Arguments")
Returned = TypeVar("Returned")

_pool = ThreadPoolExecutor(max_workers=2, thread_name_prefix="database")


async def off_loop(function: Callable[[*Arguments], Returned], *arguments: *Arguments) -> Returned:
    def call() -> Returned:
        try:
            return function(*arguments)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(_pool, call)


def subscribe_on_loop(topic: str, receive: Callable[[str], None]) -> Callable[[], None]:
    """As `bus.subscribe`, but `receive` runs on the event loop that calls this."""
    loop = asyncio.get_running_loop()

    def hand_over(update: str) -> None:
        loop.call_soon_threadsafe(receive, update)

    return bus.subscribe(topic, hand_over)
