"""Copies the database and then migrates it, at start-up. Refuses data from a newer version."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader

from fliperama.boot import postgres_copies
from fliperama.contracts.health import APPS_IN_EVERY_DATABASE

MIGRATION_LOCK_ID = 1
"""PostgreSQL's advisory lock for whoever changes the tables."""
COPIES_KEPT = 3


class CannotUpgrade(Exception):
    """The server cannot start. The message tells the host why, and what to do."""


def bring_up_to_date() -> None:
    with _migration_lock():
        loader = MigrationLoader(connection)
        # The database may also hold services that this process does not run.
        applied = {key for key in loader.applied_migrations if key[0] in loader.migrated_apps}
        if unknown := applied - set(loader.disk_migrations):
            raise CannotUpgrade(
                f"The data is from a newer Fliperama (it has {'.'.join(min(unknown))}), and was "
                "left as it is. Run that version, or restore a backup from before the upgrade."
            )
        pending = set(loader.graph.nodes) - applied
        if _is_upgrade(applied, pending):
            if connection.vendor == "sqlite":
                _copy_sqlite(Path(connection.settings_dict["NAME"]), len(loader.applied_migrations))
            else:
                _copy_postgres()
        call_command("migrate", verbosity=0)


def _is_upgrade(applied: set[tuple[str, str]], pending: set[tuple[str, str]]) -> bool:
    """Whether existing data is about to be migrated.

    A service's first start in a shared database is no upgrade: it finds only the shared tables.
    """
    shared = set(APPS_IN_EVERY_DATABASE)
    applied_apps, pending_apps = ({app for app, _ in keys} for keys in (applied, pending))
    return bool(applied and pending and (applied_apps - shared or pending_apps & shared))


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Make instances that start together take turns. On SQLite the data folder's lock does it."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        # A migration may sit idle in its transaction for longer than a request may.
        cursor.execute("SET idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK_ID])
        try:
            yield
        finally:  # The connection goes back to the pool, so closing it would free nothing.
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK_ID])
            cursor.execute("RESET idle_in_transaction_session_timeout")


def _copy_postgres() -> None:
    try:
        postgres_copies.make(keep=COPIES_KEPT)
    except DatabaseError as error:
        reason, name = str(error).partition("\n")[0], connection.settings_dict["NAME"]
        raise CannotUpgrade(
            f"Cannot copy the database {name} ({reason}), so it was not upgraded. See that it has "
            f"room, and that its user may make a schema (GRANT CREATE ON DATABASE {name} TO ...), "
            "then start again."
        ) from None


def _copy_sqlite(database: Path, migrations: int) -> None:
    """Keep one copy for each number of migrations, so a failing upgrade evicts no older copy."""
    folder = database.with_name("before-upgrade")
    draft = folder / "draft"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
    except (OSError, sqlite3.Error) as error:
        if draft.exists():
            draft.unlink()
        raise CannotUpgrade(
            f"Cannot copy the database to {folder} ({error}), so it was not upgraded. "
            "Make room there, then start again."
        ) from None
    same_state = set(folder.glob(f"*-{migrations}.sqlite3"))
    kept = draft.replace(folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{migrations}.sqlite3")
    others = sorted(set(folder.glob("*.sqlite3")) - same_state - {kept}, reverse=True)
    for old in (same_state - {kept}).union(others[COPIES_KEPT - 1 :]):
        old.unlink()
