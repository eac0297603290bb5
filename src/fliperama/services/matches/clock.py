"""Match time: it runs with the server's clock, and stands still during pauses and count-ins."""

import time
from math import inf


def server_ms() -> float:
    return time.perf_counter() * 1000


def wall_ms() -> float:
    """The time of day. Unlike `server_ms`, it means the same in another process."""
    return time.time() * 1000


class MatchClock:
    __slots__ = ("base_ms", "origin_ms", "runs_from")

    def __init__(self, match_ms: float, origin_ms: float | None = None) -> None:
        self.base_ms = match_ms
        self.runs_from: float | None = None
        """The server time at which the clock shows `base_ms` and runs on. None while stopped."""
        self.origin_ms = wall_ms() - match_ms if origin_ms is None else origin_ms
        """The wall time at match time 0, as reckoned from the clock's last start."""

    def now_ms(self) -> float:
        return self.at(server_ms())

    def at(self, moment: float) -> float:
        if self.runs_from is None or moment < self.runs_from:
            return self.base_ms
        return self.base_ms + moment - self.runs_from

    def moment_of(self, match_ms: float) -> float:
        """The server time at which the clock will show this match time."""
        if self.runs_from is None:
            return inf
        return self.runs_from + match_ms - self.base_ms

    def start(self, match_ms: float, count_in_ms: float) -> None:
        self.base_ms, self.runs_from = match_ms, server_ms() + count_in_ms
        self.origin_ms = wall_ms() + count_in_ms - match_ms

    def stop(self) -> None:
        self.base_ms, self.runs_from = self.now_ms(), None

    def catch_up(self, match_ms: float) -> None:
        """Move a stopped clock on to a time that a player reached before they heard of the stop.

        It goes no further than it would have run, so nobody can play faster than real time.
        """
        self.base_ms = max(self.base_ms, min(match_ms, wall_ms() - self.origin_ms))
