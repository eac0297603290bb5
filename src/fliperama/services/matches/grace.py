"""How long an online match waits for each seat. Coming and going cannot stall it for good."""

from collections.abc import Collection, Sequence

GRACE_MS = 30_000
COST_OF_LEAVING_MS = 2_000
REFILL = 0.2
"""The grace that each millisecond of play gives back."""


class Grace:
    def __init__(self, spent_ms: Sequence[float]) -> None:
        self.spent_ms = list(spent_ms)
        self._missing: Collection[int] = ()
        self._counted_at: tuple[float, float] | None = None

    def count(self, missing: Collection[int], server_ms: float, match_ms: float) -> None:
        """Settle up for the time since the last count, and note who is missing from now on."""
        last_server_ms, last_match_ms = self._counted_at or (server_ms, match_ms)
        for seat, spent_ms in enumerate(self.spent_ms):
            if seat in self._missing:
                spent_ms += server_ms - last_server_ms
            elif seat in missing and self._counted_at:
                spent_ms += COST_OF_LEAVING_MS
            self.spent_ms[seat] = max(0, spent_ms - REFILL * (match_ms - last_match_ms))
        self._missing, self._counted_at = missing, (server_ms, match_ms)

    def exhausted(self) -> tuple[int, ...]:
        return tuple(seat for seat in self._missing if self.spent_ms[seat] >= GRACE_MS)

    def deadline(self) -> float | None:
        """The server time at which the first missing seat forfeits."""
        if not self._missing or not self._counted_at:
            return None
        return round(self._counted_at[0] + GRACE_MS - max(self.spent_ms[s] for s in self._missing))
