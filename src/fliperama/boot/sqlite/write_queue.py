"""Lets the threads of a process write to a SQLite database in the order in which they asked.

SQLite's own waiting is a sleep of up to 100 ms between tries, during which newer writers get in.
"""

from collections import deque
from threading import Event, Lock

from django.db import OperationalError


class WriteQueue:
    """A lock that is fair. A plain one lets the thread that released it take it straight back."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._turns: deque[Event] = deque()
        """The first is that of the thread that is writing."""

    def acquire(self, timeout_s: float) -> Event:
        """Wait for a turn, and return it for `release`."""
        turn = Event()
        with self._lock:
            self._turns.append(turn)
            self._turns[0].set()
        try:
            if not turn.wait(timeout_s):
                raise OperationalError("database is locked")
        except BaseException:
            self.release(turn)
            raise
        return turn

    def release(self, turn: Event) -> None:
        with self._lock:
            self._turns.remove(turn)
            if self._turns:
                self._turns[0].set()
