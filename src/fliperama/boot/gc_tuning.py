"""Keeps Python's full collections rare. At a thousand matches, one stops them all for 200 ms.

Young garbage is collected as usual, and a finished match leaves no cycles behind. Pages leave some,
so each wait is set by how much the last collection found.
"""

import asyncio
import gc

WORTH_FINDING = 30_000
MIN_WAIT_S, MAX_WAIT_S = 30.0, 600.0
NEVER = 2**30


async def collect_when_due() -> None:
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, NEVER)
    wait_s = MIN_WAIT_S
    while True:
        await asyncio.sleep(wait_s)
        wait_s *= WORTH_FINDING / max(1, gc.collect())
        wait_s = min(max(wait_s, MIN_WAIT_S), MAX_WAIT_S)
