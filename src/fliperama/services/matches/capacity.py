"""Whether a node has room for another match.

A count is not enough: a match on the mouse, or with a crowd, costs several times the usual.
"""

import math
import time
from collections.abc import Iterator, Sized
from contextlib import contextmanager

from django.conf import settings

SMOOTHING_S = 5


class NodeCapacity:
    def __init__(self, matches: Sized) -> None:
        self.load = 0.0
        """The share of a core that the event loop has lately used."""
        self._matches = matches
        self._held = 0
        self._measured: tuple[float, float] | None = None

    @property
    def are_taken(self) -> bool:
        return len(self._matches) + self._held >= int(settings.MAX_MATCHES)

    @property
    def is_strained(self) -> bool:
        return 100 * self.load > int(settings.MAX_LOAD_PERCENT)

    @property
    def on_offer(self) -> int:
        """What the node tells those who place matches."""
        return max(1, len(self._matches)) if self.is_strained else int(settings.MAX_MATCHES)

    @contextmanager
    def holding_one(self) -> Iterator[None]:
        """For a match that is being loaded."""
        self._held += 1
        try:
            yield
        finally:
            self._held -= 1

    def measure(self) -> None:
        """Call it often, from the event loop."""
        now_s, used_s = time.monotonic(), time.thread_time()
        if self._measured and (span_s := now_s - self._measured[0]):
            share = (used_s - self._measured[1]) / span_s
            self.load += (share - self.load) * (1 - math.exp(-span_s / SMOOTHING_S))
        self._measured = now_s, used_s
