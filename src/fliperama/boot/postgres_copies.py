"""Copies of a PostgreSQL database from before an upgrade, each in a schema of that database.

They are kept there because a process of a cluster has no disk that outlives it.
"""

from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from django.db import connection, transaction

PREFIX = "before_upgrade_"
PACKAGES_WITH_MIGRATIONS = ("fliperama", "allauth", "django.contrib")


def make(keep: int) -> None:
    """Copy every table as it is at one moment, and drop all but the latest copies.

    An upgrade has one copy, from before its first migration, however often it is begun.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        if (begun := find()) and migrations_in(begun) != migrations_in(_live_schema()):
            return
        cursor.execute("SELECT to_char(now() AT TIME ZONE 'UTC', 'YYYYMMDD_HH24MISS')")
        schema = f"{_schema_prefix()}{cursor.fetchone()[0]}_{_release()}"
        others = [name for name in _copies() if name != begun]
        for old in filter(None, [begun, *others[keep - 1 :]]):
            drop(old)
        cursor.execute(f"CREATE SCHEMA {schema}")
        cursor.execute(
            "SELECT quote_ident(tablename) FROM pg_tables "
            "WHERE schemaname = current_schema() AND pg_has_role(tableowner, 'USAGE')"
        )
        for (table,) in cursor.fetchall():
            cursor.execute(f"CREATE TABLE {schema}.{table} AS TABLE {table}")


def find() -> str | None:
    """The schema with the copy from before the upgrade to the installed version."""
    ending = _release()
    return next((name for name in _copies() if name.endswith(ending)), None)


def migrations_in(schema: str) -> set[tuple[str, str]]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT app, name FROM {schema}.django_migrations")
        return set(cursor.fetchall())


def drop(schema: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DROP SCHEMA {schema} CASCADE")


def _copies() -> list[str]:
    """The names of the schemas that hold copies, newest first."""
    with connection.cursor() as cursor:
        pattern = f"^{_schema_prefix()}[0-9a-f_]+$"
        cursor.execute("SELECT nspname FROM pg_namespace WHERE nspname ~ %s", [pattern])
        return sorted((name for (name,) in cursor.fetchall()), reverse=True)


def _schema_prefix() -> str:
    """How the names of this arcade's copies begin. Another arcade may share the database."""
    return f"{PREFIX}{_digest(_live_schema())}_"


def _live_schema() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT quote_ident(current_schema())")
        return str(cursor.fetchone()[0])


def _release() -> str:
    """A hash of the installed version. It is the same whichever services a process runs."""
    specs = filter(None, map(find_spec, PACKAGES_WITH_MIGRATIONS))
    folders = [Path(folder) for spec in specs for folder in spec.submodule_search_locations or ()]
    files = [
        file.relative_to(folder).as_posix()
        for folder in folders
        for file in folder.glob("**/migrations/[0-9]*.py")
    ]
    return _digest(" ".join([version("fliperama"), *sorted(files)]))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]
