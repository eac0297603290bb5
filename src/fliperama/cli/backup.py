"""`fliperama backup` and `fliperama restore`: save an arcade to one file, and load it again."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from zipfile import is_zipfile

import click
import psutil

from fliperama.backup.databases import service_groups
from fliperama.boot.config import Config
from fliperama.cli import data_dir as data_folder
from fliperama.cli import server_urls
from fliperama.runtime import backup_archive as archive
from fliperama.runtime.backup_folder import BackupFolder

LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)  # Windows has classes.


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_folder.option
def backup(file: Path, data_dir: Path) -> None:
    """Write all of the arcade to FILE. It may be running."""
    config = data_folder.existing_config(data_dir)
    if file.resolve().is_relative_to(config.data_dir.resolve()) and _is_other_file(file):
        raise click.ClickException(f"{file} is part of the arcade's data. Choose another name.")
    _check_databases(config)
    with _friendly_errors(f"write {file}"), server_urls.connected(config):
        from fliperama.backup.saving import save  # It needs Django to be set up.

        manifest = save(config, file)
    click.echo(f"Saved {_contents(manifest)} in {file}. It holds the secret key: keep it private.")


@click.command("add-backup", hidden=True)
@click.argument("folder", type=click.Path(path_type=Path))
@data_folder.option
def add_backup(folder: Path, data_dir: Path) -> None:
    """Make an automatic backup in FOLDER. The server runs this, so that play never waits for it."""
    with suppress(psutil.Error):
        psutil.Process().nice(LOWEST_PRIORITY)
    config = data_folder.existing_config(data_dir)
    _check_databases(config)
    with _friendly_errors(f"back up to {folder}"), server_urls.connected(config):
        from fliperama.backup import automatic  # It needs Django to be set up.

        try:
            automatic.add_backup(config, BackupFolder(folder))
        except archive.NotQuiet:
            raise SystemExit(archive.NotQuiet.EXIT_CODE) from None


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_folder.option
def restore(file: Path, data_dir: Path) -> None:
    """Load the backup in FILE into an empty data folder, or empty PostgreSQL databases."""
    with _friendly_errors(f"restore {file}"), archive.reading(file) as reader:
        config = replace(data_folder.config_for(data_dir), secret_key=reader.secret_key)
        given_key = os.environ.get("FLIPERAMA_SECRET_KEY")
        if (given_key or config.nats_url) and given_key != reader.secret_key:
            raise click.ClickException(
                "FLIPERAMA_SECRET_KEY is not the backup's key, which logins and authenticator "
                f"apps depend on. Give every process the one that `unzip -p {file} secret.key` "
                "prints, then restore again."
            )
        _check_databases(config)
        with data_folder.claimed_for_restore(config), server_urls.connected(config):
            from fliperama.backup import restoring  # It needs Django to be set up.

            restoring.restore(config, reader)
    click.echo(f"Restored {_contents(reader.manifest)}. The arcade can be started.")


def _is_other_file(file: Path) -> bool:
    return file.exists() and not is_zipfile(file)


def _check_databases(config: Config) -> None:
    for group in service_groups(config):
        server_urls.check_database(replace(config, parts=group))


@contextmanager
def _friendly_errors(action: str) -> Iterator[None]:
    try:
        yield
    except archive.BackupError as error:
        raise click.ClickException(f"Cannot {action}. {error}") from None
    except OSError as error:
        raise click.ClickException(f"Cannot {action} ({error.strerror}).") from None


def _contents(manifest: archive.Manifest) -> str:
    return f"{sum(table.rows for table in manifest.tables)} rows and {manifest.blobs} files"
