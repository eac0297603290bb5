"""Lets the event loop wait for database work without being held up by it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import close_old_connections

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
