"""Match time: it runs with the server's clock, and stands still during pauses and count-ins."""

import time


def server_ms() -> float:
    return time.perf_counter() * 1000


class MatchClock:
    __slots__ = ("base_ms", "runs_from")

    def __init__(self, match_ms: float) -> None:
        self.base_ms = match_ms
        self.runs_from: float | None = None

    def now_ms(self) -> float:
        return self.at(server_ms())

    def at(self, moment: float) -> float:
        if self.runs_from is None or moment < self.runs_from:
            return self.base_ms
        return self.base_ms + moment - self.runs_from

    def moment_of(self, match_ms: float) -> float:
        """The server time at which the clock will show this."""
        if self.runs_from is None:
            return float("inf")
        return self.runs_from + match_ms - self.base_ms

    def start(self, match_ms: float, count_in_ms: float) -> None:
        self.base_ms, self.runs_from = match_ms, server_ms() + count_in_ms

    def stop(self) -> None:
        self.base_ms, self.runs_from = self.now_ms(), None
