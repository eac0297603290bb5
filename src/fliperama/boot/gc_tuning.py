"""Keeps Python's full garbage collections rare. With a thousand matches, each one takes 200 ms.

Young garbage is collected as usual, and a finished match leaves no cycles behind. Pages leave some,
so each wait is set by how much the last collection found.
"""

import asyncio
import gc

TARGET_GARBAGE_OBJECTS = 30_000
MIN_WAIT_S, MAX_WAIT_S = 30.0, 600.0
YOUNG_OBJECTS, YOUNG_PER_MIDDLE = 5000, 2
"""At Python's 700, one page sets off several collections, which find nothing."""
NEVER = 2**30


async def collect_when_due() -> None:
    gc.set_threshold(YOUNG_OBJECTS, YOUNG_PER_MIDDLE, NEVER)
    wait_s = MIN_WAIT_S
    while True:
        await asyncio.sleep(wait_s)
        wait_s *= TARGET_GARBAGE_OBJECTS / max(1, gc.collect())
        wait_s = min(max(wait_s, MIN_WAIT_S), MAX_WAIT_S)
