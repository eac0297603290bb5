"""The in-memory layer, without a cost that grows with the square of the matches."""

import time

from channels.layers import InMemoryChannelLayer


class Layer(InMemoryChannelLayer):  # type: ignore[misc]
    _cleaned_at = 0.0

    def _clean_expired(self) -> None:
        """The stock layer scans every channel for each message."""
        if time.monotonic() - self._cleaned_at > 1:
            self._cleaned_at = time.monotonic()
            super()._clean_expired()
