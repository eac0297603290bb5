"""Makes a backup of an arcade that may be serving."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from fliperama.backup import tables
from fliperama.backup.databases import ArcadeDatabase, arcade_databases
from fliperama.backup.draining import drained
from fliperama.boot.config import Config
from fliperama.bus import blobs, outbox
from fliperama.bus.models import OutboxEvent
from fliperama.runtime import backup_archive as archive
from fliperama.runtime.backup_archive import BackupError, BackupWriter, Manifest
from fliperama.services.matches.models import Match

LEFT_OUT = {"auth", "contenttypes", "bus.consumedevent", "runtime.ratelimitusage", "matches.lease"}
"""Apps and models whose rows are created again at start-up, or mean nothing after a restore."""


def save(config: Config, path: Path, is_automatic: bool = False) -> Manifest:
    sources, migrations = arcade_databases(config), sorted(MigrationLoader(None).graph.nodes)
    for database in sources:
        _check_version(database, migrations)
    with archive.writing(path, shares_blobs=is_automatic) as writer:
        _add_new_blobs(writer)  # Most of the work, done before anybody has to wait.
        with drained(sources, spares_matches=is_automatic):
            for database in sources:
                with database.as_default(), _snapshot():
                    _add_new_blobs(writer)
                    _add_tables(writer, database)
        return writer.finish(version("fliperama"), migrations, config.secret_key)


def _check_version(database: ArcadeDatabase, migrations: list[tuple[str, str]]) -> None:
    with database.as_default():
        applied = set(MigrationLoader(connection).applied_migrations)
    if not applied:
        raise BackupError(f"{database.settings['NAME']} holds no arcade. Check where the data is.")
    if applied != {key for key in migrations if database.holds(key[0])}:
        raise BackupError(
            f"{database.settings['NAME']} is from another version of Fliperama. "
            "Back it up with the version that last served it."
        )


@contextmanager
def _snapshot() -> Iterator[None]:
    with transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        OutboxEvent.objects.exists()  # The snapshot is taken at the first read.
        yield


def _add_new_blobs(writer: BackupWriter) -> None:
    for digest in sorted(set(blobs.digests()) - writer.digests):
        with suppress(FileNotFoundError):  # Its owner has just deleted it.
            writer.add_blob(digest, blobs.get)


def _add_tables(writer: BackupWriter, database: ArcadeDatabase) -> None:
    for model in apps.get_models(include_auto_created=True):
        app, label = model._meta.app_label, model._meta.label_lower
        if database.holds(app) and not LEFT_OUT & {app, label} and not model._meta.proxy:
            writer.add_table(label, tables.columns_of(model), _rows(model), tables.last_id(model))


def _rows(model: type[Model]) -> Iterable[Sequence[Any]]:
    columns = tables.columns_of(model)
    if model is OutboxEvent:
        return ([getattr(event, column) for column in columns] for event in _undelivered_events())
    if model is Match:
        node = columns.index("node")
        return ((*row[:node], "", *row[node + 1 :]) for row in tables.read(model))
    return tables.read(model)


def _undelivered_events() -> Iterator[OutboxEvent]:
    for event in OutboxEvent.objects.order_by("id").iterator(tables.BATCH_ROWS):
        yield from outbox.undelivered(event)
