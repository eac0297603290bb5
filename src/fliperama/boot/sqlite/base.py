"""Django's SQLite backend, changed to reuse connections from one request to the next.

Under ASGI each request has a thread of its own, and a new connection parses the whole schema again.
"""

import atexit
import sqlite3
from collections import defaultdict, deque
from typing import Any

from django.db.backends.sqlite3 import base

MAX_IDLE_CONNECTIONS = 8

_idle: defaultdict[str, deque[sqlite3.Connection]] = defaultdict(deque)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            return self._idle_connections.pop()
        except IndexError:
            return super().get_new_connection(conn_params)

    def close_if_unusable_or_obsolete(self) -> None:
        """Keep a clean connection for reuse. Django calls this before and after each request."""
        is_clean = self.connection and not (self.connection.in_transaction or self.errors_occurred)
        if is_clean and self.autocommit and len(self._idle_connections) < MAX_IDLE_CONNECTIONS:
            idle, self.connection = self.connection, None
            self._idle_connections.append(idle)
        else:
            super().close_if_unusable_or_obsolete()

    @property
    def _idle_connections(self) -> deque[sqlite3.Connection]:
        return _idle[str(self.settings_dict["NAME"])]


@atexit.register
def _close_idle_connections() -> None:
    """Closing the last connection makes SQLite merge the write-ahead log into the database."""
    for connections in _idle.values():
        while connections:
            connections.pop().close()
