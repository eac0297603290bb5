"""Lets messages gather for a moment, so that a busy node wakes once for many of them.

Waking costs more than a message does: the switch itself, and then cold caches. A network card
saves on interrupts in the same way.
"""

import asyncio
import time
from collections.abc import Sized

from django.conf import settings

NAP_S = 0.008
"""Half a frame."""
FEWEST_MATCHES = 20
"""With fewer, most naps would end with nothing to do."""
EMPTY_TURN_S = 0.00003


class Naps:
    def __init__(self, matches: Sized) -> None:
        self._matches = matches
        self._is_napping = False

    def consider(self) -> None:
        loop = asyncio.get_running_loop()
        serves_pages = settings.CONFIG.parts != (
            "matches",
        )  # Each step of one would wait a nap out.
        has_quick_turns = type(loop).__module__ == "uvloop"
        if has_quick_turns and not (serves_pages or self._is_napping):
            self._turn(loop, began=0)

    def _turn(self, loop: asyncio.AbstractEventLoop, began: float) -> None:
        """Runs once in each turn of the loop. After one with no work, it blocks the loop."""
        self._is_napping = len(self._matches) >= FEWEST_MATCHES
        if self._is_napping:
            if time.perf_counter() - began < EMPTY_TURN_S:
                time.sleep(NAP_S)
            loop.call_soon(self._turn, loop, time.perf_counter())
