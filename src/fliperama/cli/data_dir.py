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


def _secret_key(path: Path) -> str:
    path.touch(mode=0o600)
    if not path.read_text().strip():
        path.write_text(secrets.token_urlsafe(48) + "\n")
    return path.read_text().strip()
