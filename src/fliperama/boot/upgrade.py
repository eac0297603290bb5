"""Migrates the database at the start, after copying it. Refuses newer data."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader

from fliperama.boot import postgres_copies

LOCK = 1
"""PostgreSQL's advisory lock for whoever changes the tables."""
COPIES_KEPT = 3


class CannotUpgrade(Exception):
    """Its text is for the host."""


def bring_up_to_date() -> None:
    with _alone():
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
                _keep_a_copy(Path(connection.settings_dict["NAME"]), len(loader.applied_migrations))
            else:
                _keep_a_postgres_copy()
        call_command("migrate", verbosity=0)


def _is_upgrade(applied: set[tuple[str, str]], pending: set[tuple[str, str]]) -> bool:
    """A service's first start in a database that it shares is none: it finds only the bus there."""
    is_bus_current = all(app != "bus" for app, _ in pending)
    return bool(pending) and any(app != "bus" or not is_bus_current for app, _ in applied)


@contextmanager
def _alone() -> Iterator[None]:
    """Instances that start together take turns. On SQLite, the data folder's lock sees to it."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        # A migration may think for longer than a request is allowed to.
        cursor.execute("SET idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK])
        try:
            yield
        finally:  # The connection goes back to the pool, so closing it would free nothing.
            cursor.execute("SELECT pg_advisory_unlock(%s)", [LOCK])
            cursor.execute("RESET idle_in_transaction_session_timeout")


def _keep_a_postgres_copy() -> None:
    try:
        postgres_copies.make(keep=COPIES_KEPT)
    except DatabaseError as error:
        reason, name = str(error).partition("\n")[0], connection.settings_dict["NAME"]
        raise CannotUpgrade(
            f"Cannot copy the database {name} ({reason}), so it was not upgraded. See that it has "
            f"room, and that its user may make a schema (GRANT CREATE ON DATABASE {name} TO ...), "
            "then start again."
        ) from None


def _keep_a_copy(database: Path, migrations: int) -> None:
    """One for each state of the tables, so an upgrade that keeps failing pushes out no other."""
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
