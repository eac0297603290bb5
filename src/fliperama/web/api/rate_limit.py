"""Limits the requests that no token answers for. A token's own limit is kept by `accounts`."""

import time
from collections import Counter
from threading import Lock

from fliperama.contracts.messages import Refusal, RefusalReason

MAX_REQUESTS_PER_MINUTE = 1_200
"""For each address."""


class RateLimiter:
    """Counts in this process's memory: `web` has no database, and a flood should cost no writes."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._counts: Counter[str] = Counter()
        self._resets_at = 0.0

    def spend(self, address: str) -> None:
        with self._lock:
            if (now := time.monotonic()) >= self._resets_at:
                self._counts.clear()
                self._resets_at = now + 60
            if self._counts[address] >= MAX_REQUESTS_PER_MINUTE:
                raise Refusal(RefusalReason.TOO_FAST)
            self._counts[address] += 1


without_token = RateLimiter()
