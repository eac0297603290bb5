"""The checks behind `/readyz`. Only a real write shows that a disk is full or read-only."""

import os
import sqlite3
from contextlib import closing
from tempfile import TemporaryFile

from django.conf import settings
from django.db import Error, close_old_connections, connection, transaction

from fliperama.bus.transport import get_transport

TEST_FILE_BYTES = 64 * 1024
SQLITE_WAIT_S = 0.25


def problem() -> str:
    """Why the process is not ready, or "" if it is."""
    if not get_transport().is_connected:
        return "The bus cannot be reached."
    if settings.CONFIG.has_database and (found := _database_problem()):
        return found
    try:
        with TemporaryFile(dir=settings.CONFIG.data_dir) as file:
            file.write(os.urandom(TEST_FILE_BYTES))  # Some file systems store zeros in no space.
    except OSError:
        return "The data folder cannot be written."
    return ""


def _database_problem() -> str:
    """On PostgreSQL the thread keeps its connection, so that a busy pool is not a failure."""
    try:
        if connection.connection and not connection.is_usable():
            connection.close()
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        connection.close()
        return "The database cannot be reached."
    try:
        if connection.vendor == "sqlite":
            close_old_connections()
            _write_to_sqlite()
        else:
            _write_to_postgresql()
    except (Error, sqlite3.Error):
        connection.close()
        return "The database cannot be written."
    return ""


def _write_to_sqlite() -> None:
    """Commit an unused field of the header, on a connection that does not queue behind writers."""
    path = connection.settings_dict["NAME"]
    try:
        with closing(sqlite3.connect(path, timeout=SQLITE_WAIT_S)) as database:
            database.execute("PRAGMA user_version = 0")
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise


def _write_to_postgresql() -> None:
    """A new table waits for no lock and needs new space. A changed row could reuse old space."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE readiness ON COMMIT DROP AS SELECT 1 AS one")
