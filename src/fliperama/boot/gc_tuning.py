"""Keeps Python's full garbage collections rare. With a thousand matches, each one takes 200 ms.

Only the youngest objects are collected in between. A finished match leaves no cycles behind, but
pages leave some, so each wait is set by how much the last collection found.
"""

import asyncio
import gc
import time

TARGET_GARBAGE_OBJECTS = 30_000
MIN_WAIT_S, MAX_WAIT_S = 30.0, 600.0
MAX_LULL_WAIT_S = 120
LULL_CPU_SHARE = 0.2
YOUNG_OBJECTS = 1500
"""At Python's 700, one page sets off several collections. At 5,000, each takes 10 to 20 ms."""
MAX_YOUNG_COLLECTIONS = 1000
NEVER = 2**30


async def collect_when_due() -> None:
    gc.set_threshold(YOUNG_OBJECTS, NEVER, NEVER)
    wait_s = MIN_WAIT_S
    while True:
        await _wait(wait_s)
        await _wait_for_a_lull()
        wait_s *= TARGET_GARBAGE_OBJECTS / max(1, gc.collect())
        wait_s = min(max(wait_s, MIN_WAIT_S), MAX_WAIT_S)


async def _wait(wait_s: float) -> None:
    """It ends early if a crowd has come since the last collection, and has made much garbage."""
    for _ in range(round(wait_s / MIN_WAIT_S)):
        await asyncio.sleep(MIN_WAIT_S)
        if gc.get_count()[1] > MAX_YOUNG_COLLECTIONS:
            return


async def _wait_for_a_lull() -> None:
    """A collection stops everything, which matters least when little is going on."""
    for _ in range(MAX_LULL_WAIT_S):
        used_s = time.process_time()
        await asyncio.sleep(1)
        if time.process_time() - used_s < LULL_CPU_SHARE:
            return
