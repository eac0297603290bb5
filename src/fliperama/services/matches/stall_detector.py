"""Notices that the process has stood still, so that its matches do not play on through the gap."""

from fliperama.services.matches.clock import server_ms

STALL_MS = 2_500


class StallDetector:
    def __init__(self) -> None:
        self._beat_at: float | None = None
        self._stalls = 0

    @property
    def stalls(self) -> int:
        """Whoever looks first after a freeze counts it."""
        if self._beat_at is not None and server_ms() - self._beat_at > STALL_MS:
            self._stalls, self._beat_at = self._stalls + 1, server_ms()
        return self._stalls

    def beat(self) -> None:
        self._stalls, self._beat_at = self.stalls, server_ms()
