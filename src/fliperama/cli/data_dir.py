"""Makes the data folder ready, and keeps a second server out of it."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from filelock import FileLock, Timeout


@contextmanager
def claimed(folder: Path) -> Iterator[str]:
    """Hold the folder for this process. Yields its secret key."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            stack.enter_context(FileLock(folder / "server.lock", blocking=False))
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


def note_address(folder: Path, url: str) -> None:
    (folder / "address.txt").write_text(url + "\n", encoding="utf-8")


def visited(folder: Path) -> tuple[str, str]:
    """The secret key and the last address of a folder that a server may be holding."""
    try:
        address = (folder / "address.txt").read_text(encoding="utf-8")
        key = os.environ.get("FLIPERAMA_SECRET_KEY") or (folder / "secret.key").read_text().strip()
    except OSError as error:
        raise click.ClickException(
            f"Cannot read {error.filename} ({error.strerror}). "
            "Give the --data-dir of an arcade that has been started."
        ) from None
    return key, address.strip()


def _secret_key(path: Path) -> str:
    path.touch(mode=0o600)
    if not path.read_text().strip():
        path.write_text(secrets.token_urlsafe(48) + "\n")
    return path.read_text().strip()
