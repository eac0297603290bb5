"""`fliperama backup`, `restore` and `roll-back`, with the variables of the cluster in a folder."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import click

from fliperama.runtime import backup_archive as archive
from tools.cluster import Cluster

VARIABLES = "variables.json"
STORED = ("postgres", "nats")


@contextmanager
def reachable(cluster: Cluster) -> Iterator[None]:
    """Its ports change with each start, so it leaves word of them."""
    path = cluster.folder / VARIABLES
    path.touch(mode=0o600)
    path.write_text(json.dumps(cluster.variables))
    try:
        yield
    finally:
        path.unlink()


def save(folder: Path, file: Path) -> None:
    if not (folder / VARIABLES).exists():
        raise click.ClickException(f"No cluster is running in {folder}. Start it first.")
    _run(folder, json.loads((folder / VARIABLES).read_text()), "backup", file)


def load(folder: Path, file: Path) -> None:
    """If it fails, the folder is as new again."""
    if any((folder / name).exists() for name in STORED):
        raise click.ClickException(f"{folder} holds a cluster already. Give a new --data-dir.")
    try:
        with archive.reading(file) as reader:
            (folder / "secret.key").touch(mode=0o600)
            (folder / "secret.key").write_text(reader.secret_key)
        _restore(Cluster(folder), file)
    except BaseException as error:
        for name in STORED:
            shutil.rmtree(folder / name, ignore_errors=True)
        if isinstance(error, archive.BackupError):
            raise click.ClickException(f"Cannot restore {file}. {error}") from None
        raise


def roll_back(folder: Path) -> None:
    if not (folder / "postgres").exists():
        raise click.ClickException(f"{folder} holds no cluster. Give the --data-dir of one.")
    cluster = Cluster(folder)
    try:
        cluster.postgres.start()
        _run(folder, cluster.variables, "roll-back")
    finally:
        cluster.stop()


def _restore(cluster: Cluster, file: Path) -> None:
    try:
        cluster.start_servers()
        _run(cluster.folder, cluster.variables, "restore", file)
    finally:
        cluster.stop()


def _run(folder: Path, variables: Mapping[str, str], verb: str, *files: Path) -> None:
    command = [sys.executable, "-m", "fliperama", verb, *files, "--data-dir", folder / verb]
    if status := subprocess.call(list(map(str, command)), env={**os.environ, **variables}):
        raise SystemExit(status)
