"""Makes the data folder ready, and keeps a second server out of it."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import click
from filelock import FileLock, Timeout

from fliperama.boot.config import DEFAULT_DATA_DIR, DEFAULT_HOST, DEFAULT_PORT, PARTS, Config
from fliperama.boot.databases import sqlite
from fliperama.cli import server_urls
from fliperama.runtime.staged_restore import StagedRestore

_ADVICE = "Give the --data-dir of an arcade that has been started."

option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    default=DEFAULT_DATA_DIR,
    envvar="FLIPERAMA_DATA_DIR",
    help="The arcade's data folder.",
)


@contextmanager
def claimed(folder: Path) -> Iterator[str]:
    """Create and lock the folder for this process. Yields its secret key."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            stack.enter_context(FileLock(folder / "server.lock", blocking=False))
            if kept := StagedRestore(folder).finish():
                click.echo(f"The backup is restored. What it replaced is in {kept}.")
            key = os.environ.get("FLIPERAMA_SECRET_KEY") or _secret_key(folder / "secret.key")
        except Timeout:
            raise click.ClickException(
                f"Another Fliperama is using {folder}. Stop it, or choose another --data-dir."
            ) from None
        except OSError as error:
            raise click.ClickException(
                f"Cannot write to {folder} ({error.strerror}). Choose another with --data-dir."
            ) from None
        yield key


def save_addresses(folder: Path, public_url: str, local_url: str) -> None:
    (folder / "address.txt").write_text(public_url + "\n", encoding="utf-8")
    (folder / "local-address.txt").write_text(local_url + "\n", encoding="utf-8")


def local_address(folder: Path) -> str:
    """Where the last server on this folder could be reached from its own machine."""
    return _read(folder / "local-address.txt")


def config_for(folder: Path) -> Config:
    """The configuration of the whole arcade, from its folder and the `FLIPERAMA_*` variables."""
    config = Config(
        folder.expanduser().absolute(),
        DEFAULT_HOST,
        DEFAULT_PORT,
        public_url=os.environ.get("FLIPERAMA_PUBLIC_URL", "").rstrip("/"),
        parts=PARTS,
        secret_key=os.environ.get("FLIPERAMA_SECRET_KEY", ""),
        database_url=os.environ.get("FLIPERAMA_DATABASE_URL", ""),
        nats_url=os.environ.get("FLIPERAMA_NATS_URL", ""),
    )
    server_urls.check_urls(config)
    return config


def existing_config(folder: Path) -> Config:
    """The same, with the secret key, for an arcade that has been started and may be running."""
    config = config_for(folder)
    if config.nats_url and not config.secret_key:
        raise click.ClickException("Give this command the cluster's FLIPERAMA_SECRET_KEY.")
    key = config.secret_key or _read(config.data_dir / "secret.key")
    if not config.database_url and not sqlite(config)["NAME"].exists():
        raise click.ClickException(f"{config.data_dir} has no database. {_ADVICE}")
    return replace(config, secret_key=key)


def address(config: Config) -> str:
    if config.nats_url and not config.public_url:
        raise click.ClickException("Give this command the cluster's FLIPERAMA_PUBLIC_URL.")
    return config.public_url or _read(config.data_dir / "address.txt")


@contextmanager
def claimed_for_restore(config: Config) -> Iterator[None]:
    """Lock the folder, and give it the backup's key. A failure leaves the folder as it was."""
    folder, key_file = config.data_dir, config.data_dir / "secret.key"
    if config.nats_url:  # A cluster keeps nothing in a folder.
        yield
        return
    if key_file.exists() and _read(key_file) != config.secret_key:
        raise click.ClickException(
            f"{folder} is not empty: it has another arcade's key. Choose another --data-dir."
        )
    was_there, had_key = folder.exists(), key_file.exists()
    with claimed(folder):
        try:
            if not (had_key or os.environ.get("FLIPERAMA_SECRET_KEY")):
                key_file.write_text(config.secret_key + "\n", encoding="utf-8")
            yield
        except BaseException:
            if not was_there:
                shutil.rmtree(folder, ignore_errors=True)
            elif not had_key:
                key_file.unlink(missing_ok=True)
            raise


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8").strip()
    except OSError as error:
        raise click.ClickException(f"Cannot read {path} ({error.strerror}). {_ADVICE}") from None


def _secret_key(path: Path) -> str:
    path.touch(mode=0o600)
    if not path.read_text(encoding="utf-8").strip():
        path.write_text(secrets.token_urlsafe(48) + "\n", encoding="utf-8")
    return path.read_text(encoding="utf-8").strip()
