"""Django's SQLite backend, with connections handed on from one request to the next.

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
            return self._spares.pop()
        except IndexError:
            return super().get_new_connection(conn_params)

    def close_if_unusable_or_obsolete(self) -> None:
        """Django calls this around each request. A plain `close` still closes."""
        is_clean = self.connection and not (self.connection.in_transaction or self.errors_occurred)
        if is_clean and self.autocommit and len(self._spares) < MAX_IDLE_CONNECTIONS:
            spare, self.connection = self.connection, None
            self._spares.append(spare)
        else:
            super().close_if_unusable_or_obsolete()

    @property
    def _spares(self) -> deque[sqlite3.Connection]:
        return _idle[str(self.settings_dict["NAME"])]


@atexit.register
def _close_spares() -> None:
    """The last connection to close folds the write-ahead log into the file."""
    for spares in _idle.values():
        while spares:
            spares.pop().close()
