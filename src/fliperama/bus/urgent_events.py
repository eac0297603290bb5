"""Which events are urgent, and for how long this process has had one waiting."""

import time
from threading import Lock

from fliperama.contracts.messages import Event


def names() -> list[str]:
    return [kind.__name__ for kind in Event.__subclasses__() if kind.is_urgent]


class UrgentBacklog:
    """Follows the urgent events that wait for their first attempt, without a query."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._is_relaying = False
        self._waiting_since: float | None = None
        self._unread_since: float | None = None
        """When the first event arrived that the relay's latest read of the outbox may lack."""

    @property
    def lag_s(self) -> float:
        since = self._waiting_since
        return time.monotonic() - since if self._is_relaying and since is not None else 0.0

    @property
    def has_unread(self) -> bool:
        return self._unread_since is not None

    def __enter__(self) -> None:
        """The relay starts. Any earlier wait was an outage, and does not count as lag."""
        with self._lock:
            self._is_relaying, self._waiting_since = True, None

    def __exit__(self, *_: object) -> None:
        self._is_relaying = False

    def note_arrival(self) -> None:
        with self._lock:
            self._unread_since = self._unread_since or time.monotonic()
            self._waiting_since = self._waiting_since or self._unread_since

    def note_reading(self) -> None:
        self._unread_since = None

    def note_found(self) -> None:
        """A read has found some, which another process or an earlier run may have stored."""
        with self._lock:
            self._waiting_since = self._waiting_since or time.monotonic()

    def note_caught_up(self) -> None:
        """Every event that came before the latest read has had its first attempt."""
        with self._lock:
            self._waiting_since = self._unread_since


backlog = UrgentBacklog()
