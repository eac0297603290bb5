"""Django's SQLite backend, changed to queue writers and to reuse connections between requests.

Django closes a thread's connection after each request, and a new one parses the whole schema again.
"""

import atexit
import re
import sqlite3
from collections import defaultdict, deque
from collections.abc import Callable
from threading import Event
from typing import Any

from django.db.backends.sqlite3 import base

from fliperama.boot.sqlite.write_queue import WriteQueue

MAX_IDLE_CONNECTIONS = 8
WRITE_STATEMENT = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b", re.IGNORECASE)

_idle: defaultdict[str, deque[sqlite3.Connection]] = defaultdict(deque)
_write_queues: dict[str, WriteQueue] = {}


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: Event | None = None
        self.execute_wrappers.append(self._execute_in_turn)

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

    def _execute_in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        """Queue a write that is a transaction by itself."""
        if self._turn or self.connection.in_transaction or not WRITE_STATEMENT.match(sql):
            return execute(sql, *arguments)
        self._wait_for_turn()
        try:
            return execute(sql, *arguments)
        finally:
            self._end_turn()

    def _start_transaction_under_autocommit(self) -> None:
        if self.settings_dict["OPTIONS"].get("transaction_mode"):  # A backup reads without one.
            self._wait_for_turn()
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _commit(self) -> None:
        """If it fails, the turn lasts until the rollback that follows."""
        super()._commit()  # type: ignore[misc]
        self._end_turn()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _wait_for_turn(self) -> None:
        self._turn = self._write_queue.acquire(self.settings_dict["OPTIONS"]["timeout"])

    def _end_turn(self) -> None:
        turn, self._turn = self._turn, None
        if turn:
            self._write_queue.release(turn)

    @property
    def _write_queue(self) -> WriteQueue:
        name = str(self.settings_dict["NAME"])
        return _write_queues.get(name) or _write_queues.setdefault(name, WriteQueue())

    @property
    def _idle_connections(self) -> deque[sqlite3.Connection]:
        return _idle[str(self.settings_dict["NAME"])]


@atexit.register
def _close_idle_connections() -> None:
    """Closing the last connection makes SQLite merge the write-ahead log into the database."""
    for connections in _idle.values():
        while connections:
            connections.pop().close()
