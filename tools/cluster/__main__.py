"""Runs a cluster until Ctrl-C, and starts again whatever dies."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from tools.cluster import Cluster, backups
from tools.cluster.processes import is_listening

LOOK_EVERY_S = 1
# For root, PostgreSQL runs as `postgres`, who cannot enter root's home.
DEFAULT_FOLDER = (
    user_data_path("fliperama-cluster") if os.geteuid() else Path("/var/lib/fliperama-cluster")
)


@click.command(context_settings={"show_default": True})
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks one.")
@click.option(
    "--data-dir",
    type=click.Path(path_type=Path, file_okay=False, resolve_path=True),
    default=DEFAULT_FOLDER,
    help="Where the databases, the queues, the secrets and the logs are kept.",
)
@click.option(
    "--restore",
    type=click.Path(path_type=Path, exists=True, dir_okay=False),
    help="Load this backup first. The data folder must be new.",
)
@click.option(
    "--backup",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Start nothing: write the cluster that is running in the data folder to this file.",
)
@click.option(
    "--roll-back",
    is_flag=True,
    help="Start nothing: put the databases back as they were before the upgrade to this version.",
)
def main(
    port: int, data_dir: Path, restore: Path | None, backup: Path | None, roll_back: bool
) -> None:
    """Run Caddy, NATS, PostgreSQL and every service on this machine."""
    if backup:
        backups.save(data_dir, backup)
        return
    if port and not roll_back and is_listening(port):
        raise click.ClickException(f"Port {port} is taken. Choose another with --port.")
    _on_stop_signals(signal.default_int_handler)
    try:
        data_dir.mkdir(mode=0o711, parents=True, exist_ok=True)
        with suppress(KeyboardInterrupt), FileLock(data_dir / "cluster.lock", blocking=False):
            if roll_back:
                backups.roll_back(data_dir)
                return
            click.echo("Starting the cluster...")
            if restore:
                backups.load(data_dir, restore)
            _run(Cluster(data_dir, port))
    except Timeout:
        raise click.ClickException(f"Another cluster is using {data_dir}.") from None
    except (OSError, RuntimeError) as error:
        raise click.ClickException(str(error)) from None
    click.echo("Stopped.")


def _run(cluster: Cluster) -> None:
    with cluster, backups.reachable(cluster):
        try:
            click.echo(f"Fliperama is open at {cluster.url}")
            if link := cluster.setup_link:
                click.echo(f"There is no admin yet. This link makes the first one, once:\n  {link}")
            if warning := cluster.nats.warning:
                click.echo(warning)
            click.echo(f"Data and logs are kept in {cluster.folder}. Press Ctrl-C to stop.")
            _keep_alive(cluster)
        finally:
            _on_stop_signals(signal.SIG_IGN)  # A second Ctrl-C would leave processes behind.


def _keep_alive(cluster: Cluster) -> NoReturn:
    while True:
        time.sleep(LOOK_EVERY_S)
        for process in (cluster.postgres, cluster.nats, cluster.caddy, *cluster.instances.values()):
            if not process.is_running:
                click.echo(f"{process.log.stem} has died, and is starting again. See {process.log}")
                process.launch()


def _on_stop_signals(handler: "signal._HANDLER") -> None:
    for how in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(how, handler)


main()
