"""`fliperama roll-back`: undoes an upgrade's migrations on PostgreSQL."""

from dataclasses import replace
from pathlib import Path

import click
import django
from django.db import Error as DatabaseError

from fliperama.backup.databases import service_groups
from fliperama.cli import data_dir as data_folder
from fliperama.cli import server_urls
from fliperama.runtime.backup_archive import BackupError


@click.command("roll-back")
@data_folder.option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def roll_back(data_dir: Path, yes: bool) -> None:
    """Put PostgreSQL back as it was before the upgrade to this version."""
    config = data_folder.existing_config(data_dir)
    if not config.database_url:
        raise click.ClickException(
            "This is for PostgreSQL: set FLIPERAMA_DATABASE_URL. On SQLite, put the latest copy "
            f"in {config.data_dir / 'before-upgrade'} in the database's place."
        )
    for group in service_groups(config):
        server_urls.check_database(replace(config, parts=group))
    if not yes:
        click.confirm("Everything stored since the upgrade will be lost. Go on?", abort=True)
    config.export()
    django.setup()
    from fliperama.backup import rolling_back  # It needs Django to be set up.

    try:
        names = rolling_back.roll_back(config)
    except BackupError as error:
        raise click.ClickException(f"Cannot roll back. {error}") from None
    except DatabaseError as error:
        raise server_urls.database_problem(config, error) from None
    click.echo(f"Rolled back {', '.join(names)}. Start the version that you ran before.")
