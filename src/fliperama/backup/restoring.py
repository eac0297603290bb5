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
from fliperama.backup.archive import BackupError, BackupReader, DamagedBackup, TableEntry
from fliperama.backup.databases import ArcadeDatabase, places
from fliperama.boot import upgrade
from fliperama.boot.config import Config
from fliperama.bus import blobs, registry
from fliperama.contracts.messages import Refusal

OWNER_COLUMNS = {"bus.envelope": "consumer", "bus.heartbeat": "service"}
"""Every database has these tables. The column says which one a row belongs in."""
_BAD_VALUE = (LookupError, TypeError, ValueError, OverflowError, AttributeError, ValidationError)


def restore(config: Config, reader: BackupReader) -> None:
    graph, applied = MigrationLoader(None).graph, set(reader.manifest.migrations)
    if not applied <= set(graph.nodes):
        raise BackupError("A newer Fliperama made this backup. Upgrade, then restore it.")
    if any(not set(graph.forwards_plan(key)) <= applied for key in applied):
        raise DamagedBackup("a migration is missing")
    targets = places(config)
    for place in targets:
        _check_empty(place)
    # No database commits before all are loaded.
    with _blobs_taken_back(reader.digests), ExitStack() as drafts:
        for place in targets:
            drafts.enter_context(_draft(place))
            _fill(place, reader)
        for digest in reader.digests:
            blobs.put(reader.blob(digest))


def _check_empty(place: ArcadeDatabase) -> None:
    name = place.database["NAME"]
    if isinstance(name, Path):
        is_used = name.exists()
    else:
        with place.entered():
            is_used = bool(connection.introspection.table_names())
    if is_used:
        raise BackupError(
            f"{name} is not empty. Restore into a data folder or databases "
            "that no arcade has been started on."
        )


@contextmanager
def _blobs_taken_back(digests: list[str]) -> Iterator[None]:
    new = set(digests) - set(blobs.digests())
    try:
        yield
    except BaseException:
        with suppress(Refusal, OSError):
            for digest in new.intersection(blobs.digests()):
                blobs.delete(digest)
        raise


@contextmanager
def _draft(place: ArcadeDatabase) -> Iterator[None]:
    """A transaction on PostgreSQL. SQLite cannot migrate inside one, so there a new file."""
    name = place.database["NAME"]
    if not isinstance(name, Path):
        with place.entered(), transaction.atomic():
            connection.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [upgrade.LOCK])
            yield
        return
    with TemporaryDirectory(prefix=".restoring-", dir=name.parent) as folder:
        draft = Path(folder, name.name)
        with replace(place, database=place.database | {"NAME": draft}).entered():
            yield
        for leftover in ("-wal", "-shm"):  # SQLite would play them into the new file.
            Path(f"{name}{leftover}").unlink(missing_ok=True)
        draft.replace(name)


def _fill(place: ArcadeDatabase, reader: BackupReader) -> None:
    """The rows go into the tables as they were then, and migrate forward from there."""
    then = migrate(place, reader.manifest.migrations)
    try:
        with transaction.atomic():
            for table in reader.manifest.tables:
                if place.holds(table.model.partition(".")[0]):
                    _load(place, then, table, reader.rows(table))
            connection.check_constraints()
    except (IntegrityError, DataError, *_BAD_VALUE) as error:
        raise DamagedBackup("a row does not fit: " + str(error).partition("\n")[0]) from None
    migrate(place, MigrationLoader(None).graph.nodes)


def _load(
    place: ArcadeDatabase, state: ProjectState, table: TableEntry, rows: Iterable[list[Any]]
) -> None:
    model = state.apps.get_model(table.model)
    if table.model in OWNER_COLUMNS:
        owner = table.columns.index(OWNER_COLUMNS[table.model])
        rows = (row for row in rows if place.holds(registry.service_of(row[owner])))
        for row in rows:  # An event may have been in two places, on its way from one to the other.
            if not model._base_manager.filter(pk=row[0]).exists():
                tables.write(model, table.columns, [row])
    else:
        tables.write(model, table.columns, rows)
    if table.last_id:
        tables.count_on_from(model, table.last_id)


def migrate(place: ArcadeDatabase, migrations: Iterable[tuple[str, str]]) -> ProjectState:
    def settle(*_: object) -> None:
        """PostgreSQL alters no table that has checks put off until the commit."""
        if connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    applied = executor.loader.applied_migrations
    wanted = {key for key in migrations if place.holds(key[0]) and key not in applied}
    in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [(step, back) for step, back in in_order if (step.app_label, step.name) in wanted]
    return executor.migrate(list(wanted), plan)
