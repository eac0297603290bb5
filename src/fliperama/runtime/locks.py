"""Locks by name, for when there is no row to lock with `select_for_update`."""

from django.db import connection


def advisory_lock(name: str) -> None:
    """Wait for the lock with this name, and hold it until the transaction ends.

    On SQLite this does nothing, because only one transaction runs at a time there.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])
