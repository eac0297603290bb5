"""Loads a backup into an empty arcade, wholly or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState

from fliperama.backup import tables
from fliperama.backup.databases import ArcadeDatabase, arcade_databases
from fliperama.boot import upgrade
from fliperama.boot.config import Config
from fliperama.bus import blobs, registry
from fliperama.contracts.messages import Refusal
from fliperama.runtime.backup_archive import BackupError, BackupReader, DamagedBackup, TableEntry

OWNER_COLUMNS = {
    "bus.outboxevent": "consumer",
    "runtime.heartbeat": "service",
    # The same two tables, as older backups name them.
    "bus.envelope": "consumer",
    "bus.heartbeat": "service",
}
"""Every database has these tables. The column says which database a row belongs in."""
_BAD_VALUE = (LookupError, TypeError, ValueError, OverflowError, AttributeError, ValidationError)


def restore(config: Config, reader: BackupReader) -> None:
    graph, applied = MigrationLoader(None).graph, set(reader.manifest.migrations)
    if not applied <= set(graph.nodes):
        raise BackupError("A newer Fliperama made this backup. Upgrade, then restore it.")
    if any(not set(graph.forwards_plan(key)) <= applied for key in applied):
        raise DamagedBackup("a migration is missing")
    targets = arcade_databases(config)
    for database in targets:
        _check_empty(database)
    # No database commits before all are loaded.
    with _blobs_deleted_on_failure(reader.digests), ExitStack() as drafts:
        for database in targets:
            drafts.enter_context(_staged(database))
            _fill(database, reader)
        for digest in reader.digests:
            blobs.put(reader.blob(digest))


def _check_empty(database: ArcadeDatabase) -> None:
    name = database.settings["NAME"]
    if isinstance(name, Path):
        is_used = name.exists()
    else:
        with database.as_default():
            is_used = bool(connection.introspection.table_names())
    if is_used:
        raise BackupError(
            f"{name} is not empty. Restore into a data folder or databases "
            "that no arcade has been started on."
        )


@contextmanager
def _blobs_deleted_on_failure(digests: list[str]) -> Iterator[None]:
    new = set(digests) - set(blobs.digests())
    try:
        yield
    except BaseException:
        with suppress(Refusal, OSError):
            for digest in new.intersection(blobs.digests()):
                blobs.delete(digest)
        raise


@contextmanager
def _staged(database: ArcadeDatabase) -> Iterator[None]:
    """Keep the changes only on success: by a transaction on PostgreSQL, by a new file on SQLite.

    SQLite cannot migrate inside a transaction.
    """
    name = database.settings["NAME"]
    if not isinstance(name, Path):
        with database.as_default(), transaction.atomic():
            connection.cursor().execute(
                "SELECT pg_advisory_xact_lock(%s)", [upgrade.MIGRATION_LOCK_ID]
            )
            yield
        return
    with TemporaryDirectory(prefix=".restoring-", dir=name.parent) as folder:
        draft = Path(folder, name.name)
        with replace(database, settings=database.settings | {"NAME": draft}).as_default():
            yield
        for leftover in ("-wal", "-shm"):  # SQLite would apply them to the new file.
            Path(f"{name}{leftover}").unlink(missing_ok=True)
        draft.replace(name)


def _fill(database: ArcadeDatabase, reader: BackupReader) -> None:
    """Create the tables as they were at the backup, load the rows, and then migrate forward."""
    old_state = migrate(database, reader.manifest.migrations)
    try:
        with transaction.atomic():
            for table in reader.manifest.tables:
                if database.holds(table.model.partition(".")[0]):
                    _load(database, old_state, table, reader.rows(table))
            connection.check_constraints()
    except (IntegrityError, DataError, *_BAD_VALUE) as error:
        raise DamagedBackup("a row does not fit: " + str(error).partition("\n")[0]) from None
    migrate(database, MigrationLoader(None).graph.nodes)


def _load(
    database: ArcadeDatabase, state: ProjectState, table: TableEntry, rows: Iterable[list[Any]]
) -> None:
    model = state.apps.get_model(table.model)
    if table.model in OWNER_COLUMNS:
        owner = table.columns.index(OWNER_COLUMNS[table.model])
        rows = (row for row in rows if database.holds(registry.service_of(row[owner])))
        for row in rows:  # An event on its way between two databases may be in both.
            if not model._base_manager.filter(pk=row[0]).exists():
                tables.write(model, table.columns, [row])
    else:
        tables.write(model, table.columns, rows)
    if table.last_id:
        tables.set_last_id(model, table.last_id)


def migrate(database: ArcadeDatabase, migrations: Iterable[tuple[str, str]]) -> ProjectState:
    def check_constraints(*_: object) -> None:
        """Run after each migration: PostgreSQL cannot alter a table with deferred checks."""
        if connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_constraints)
    applied = executor.loader.applied_migrations
    wanted = {key for key in migrations if database.holds(key[0]) and key not in applied}
    in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [(step, back) for step, back in in_order if (step.app_label, step.name) in wanted]
    return executor.migrate(list(wanted), plan)
