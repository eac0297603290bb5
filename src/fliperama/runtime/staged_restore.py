"""Restores a backup that was uploaded to a running arcade.

It is first loaded into a folder of its own. The server then starts again, and swaps that in.
"""

import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from fliperama.runtime.backup_archive import BackupError

SWAPPED = (
    "fliperama.sqlite3",
    "fliperama.sqlite3-wal",
    "fliperama.sqlite3-shm",
    "blobs",
    "secret.key",
    "backups",
)


class StagedRestore:
    def __init__(self, data_dir: Path) -> None:
        self._data_dir, self._folder = data_dir, data_dir / "restoring"
        self.upload = self._folder / "upload.zip"
        self._loaded = self._folder / "loaded"
        self._ready = self._folder / "ready"
        """Names the folder that is to keep the old data."""
        self._cleared = self._folder / "cleared"

    @property
    def is_ready(self) -> bool:
        return self._ready.exists()

    def begin(self) -> None:
        self.discard()
        self._folder.mkdir(mode=0o700)

    def load(self) -> None:
        """Raises `BackupError`, and leaves the arcade as it is, if the upload does not load."""
        if (self._data_dir / "blobs").is_mount():
            raise BackupError("Its `blobs` folder is a volume of its own. Use `fliperama restore`.")
        shutil.rmtree(self._loaded, ignore_errors=True)
        variables = dict(os.environ)
        # With that file, it is the server that has exported the key, and not the host.
        if (self._data_dir / "secret.key").exists():
            variables.pop("FLIPERAMA_SECRET_KEY", None)
        command = ["restore", str(self.upload), "--data-dir", str(self._loaded)]
        run = subprocess.run(
            [sys.executable, "-m", "fliperama", *command],
            env=variables,
            capture_output=True,
            text=True,
        )
        if run.returncode:
            raise BackupError(run.stderr.strip().rpartition("\n")[2].removeprefix("Error: "))
        self._ready.write_text(f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S}", encoding="ascii")

    def finish(self) -> Path | None:
        """Swap the loaded data in, while no server runs. Returns where the old data now is.

        After a crash half-way, the next call carries on.
        """
        kept = self._data_dir / self._ready.read_text(encoding="ascii") if self.is_ready else None
        if kept:
            if not self._cleared.exists():
                kept.mkdir(mode=0o700, exist_ok=True)
                _move(self._data_dir, kept)
                self._cleared.touch()
            _move(self._loaded, self._data_dir)
        self.discard()
        return kept

    def discard(self) -> None:
        self._ready.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    for name in SWAPPED:
        # A folder that is a volume of its own cannot be moved, and holds only backups.
        if (source / name).exists() and not (source / name).is_mount():
            (source / name).rename(target / name)
