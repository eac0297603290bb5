"""Decides whether a node has room for another match.

A count of matches is not enough, so the load is measured too: a match that is played with the
mouse, or has many spectators, costs several times the usual.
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
        self._reserved = 0
        self._measured: tuple[float, float] | None = None

    @property
    def is_full(self) -> bool:
        return len(self._matches) + self._reserved >= int(settings.MAX_MATCHES)

    @property
    def is_overloaded(self) -> bool:
        return 100 * self.load > int(settings.MAX_LOAD_PERCENT)

    @property
    def advertised_max(self) -> int:
        """The capacity to put in the node's lease. An overloaded node offers only what it has."""
        return max(1, len(self._matches)) if self.is_overloaded else int(settings.MAX_MATCHES)

    @contextmanager
    def reserve(self) -> Iterator[None]:
        """Count a match that is still being loaded."""
        self._reserved += 1
        try:
            yield
        finally:
            self._reserved -= 1

    def measure(self) -> None:
        """Update `load`. Call it often, from the event loop."""
        now_s, used_s = time.monotonic(), time.thread_time()
        if self._measured and (span_s := now_s - self._measured[0]):
            share = (used_s - self._measured[1]) / span_s
            self.load += (share - self.load) * (1 - math.exp(-span_s / SMOOTHING_S))
        self._measured = now_s, used_s
