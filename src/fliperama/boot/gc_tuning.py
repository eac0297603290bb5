"""Keeps Python's full garbage collections rare. With a thousand matches, each one takes 200 ms.

Young garbage is collected as usual, and a finished match leaves no cycles behind. Pages leave some,
so each wait is set by how much the last collection found.
"""

import asyncio
import gc

TARGET_GARBAGE_OBJECTS = 30_000
MIN_WAIT_S, MAX_WAIT_S = 30.0, 600.0
NEVER = 2**30


async def collect_when_due() -> None:
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, NEVER)
    wait_s = MIN_WAIT_S
    while True:
        await asyncio.sleep(wait_s)
        wait_s *= TARGET_GARBAGE_OBJECTS / max(1, gc.collect())
        wait_s = min(max(wait_s, MIN_WAIT_S), MAX_WAIT_S)
