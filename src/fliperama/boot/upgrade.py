"""Migrates the database at the start."""

from django.core.management import call_command


def bring_up_to_date() -> None:
    call_command("migrate", verbosity=0)
