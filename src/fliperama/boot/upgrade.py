"""Migrates the database at the start."""

from django.core.management import call_command
from django.db import connection


def bring_up_to_date() -> None:
    if connection.vendor == "postgresql":  # Instances that start together take turns.
        connection.cursor().execute("SELECT pg_advisory_lock(1)")
    call_command("migrate", verbosity=0)
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_unlock(1)")
