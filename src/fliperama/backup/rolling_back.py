"""Puts PostgreSQL databases back as they were before the upgrade to the installed version."""

from collections.abc import Iterable
from contextlib import ExitStack

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import AutoField, Max, Model

from fliperama.backup import restoring, tables
from fliperama.backup.databases import ArcadeDatabase, arcade_databases
from fliperama.boot import postgres_copies, upgrade
from fliperama.boot.config import Config
from fliperama.runtime.backup_archive import BackupError


def roll_back(config: Config) -> list[str]:
    """Returns the names of the databases that went back. The others had not been migrated."""
    copies = [
        (database, copy) for database in arcade_databases(config) if (copy := _find_copy(database))
    ]
    if not copies:
        raise BackupError(
            "There is no copy from before an upgrade to this version. "
            "Run this with the version that migrated the data, or restore a backup."
        )
    with ExitStack() as drafts:  # No database commits before all have gone back.
        for database, copy in copies:
            drafts.enter_context(database.as_default())
            drafts.enter_context(transaction.atomic())
            _restore_copy(database, copy)
    return [database.settings["NAME"] for database, _ in copies]


def _find_copy(database: ArcadeDatabase) -> str | None:
    with database.as_default(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND usename = session_user AND pid <> pg_backend_pid() "
            "AND backend_type = 'client backend'"
        )
        if cursor.fetchone():
            raise BackupError(
                f"{database.settings['NAME']} is in use. Stop the arcade, and whatever else is "
                "connected under its user name, then try again."
            )
        return postgres_copies.find()


def _restore_copy(database: ArcadeDatabase, copy: str) -> None:
    """Drop the tables, create them again with the old migrations, and fill them from the copy."""
    quote, cursor = connection.ops.quote_name, connection.cursor()
    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [upgrade.MIGRATION_LOCK_ID])
    loader = MigrationLoader(connection)
    if not set(loader.applied_migrations) <= set(loader.graph.nodes):
        raise BackupError("A newer Fliperama has migrated the data. Roll back with that one first.")
    present = _models(loader.project_state(list(loader.applied_migrations)))
    last_ids = {_sequence_of(model): tables.last_id(model) for model in present}
    cursor.execute(f"DROP TABLE {_table_list(present)}")
    MigrationRecorder(connection).flush()
    earlier = _models(restoring.migrate(database, postgres_copies.migrations_in(copy)))
    cursor.execute(f"TRUNCATE {_table_list(earlier)}")  # A migration may have added rows.
    for model in earlier:
        table = model._meta.db_table
        columns = ", ".join(quote(str(field.column)) for field in model._meta.local_concrete_fields)
        cursor.execute(
            f"INSERT INTO {quote(table)} ({columns}) SELECT {columns} FROM {copy}.{quote(table)}"
        )
        if isinstance(model._meta.pk, AutoField):  # Other services may remember the newer ids.
            highest = model._base_manager.aggregate(last=Max("pk"))["last"] or 0
            if last_id := max(highest, last_ids.get(_sequence_of(model), 0)):
                tables.set_last_id(model, last_id)
    connection.check_constraints()
    postgres_copies.drop(copy)


def _sequence_of(model: type[Model]) -> str | None:
    """The name of the table's id sequence, which stays the same when the table is renamed."""
    with connection.cursor() as cursor:
        names = [connection.ops.quote_name(model._meta.db_table), model._meta.pk.column]
        cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", names)
        name: str | None = cursor.fetchone()[0]
    return name


def _models(state: ProjectState) -> list[type[Model]]:
    models = state.apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def _table_list(models: Iterable[type[Model]]) -> str:
    return ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
