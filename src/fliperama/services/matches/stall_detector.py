"""Notices that the process has been frozen, so that its matches do not play on through the gap."""

from fliperama.services.matches.clock import server_ms

STALL_MS = 2_500


class StallDetector:
    def __init__(self) -> None:
        self._beat_at: float | None = None
        self._stalls = 0

    @property
    def stalls(self) -> int:
        """The number of stalls so far. A host may wake before `beat`, so this checks too."""
        if self._beat_at is not None and server_ms() - self._beat_at > STALL_MS:
            self._stalls, self._beat_at = self._stalls + 1, server_ms()
        return self._stalls

    def beat(self) -> None:
        self._stalls, self._beat_at = self.stalls, server_ms()
