"""The folder of automatic backups. They share one copy of each song, replay and picture."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from fliperama.runtime import backup_archive
from fliperama.runtime.backup_archive import SHARED_BLOBS

NAME_FORMAT = "fliperama-%Y%m%d-%H%M%S.zip"
NAME = re.compile(r"fliperama-\d{8}-\d{6}\.zip")
NEWEST_KEPT, DAYS_KEPT, WEEKS_KEPT = 3, 7, 5


class StoredBackup(NamedTuple):
    made_at: datetime
    path: Path


class BackupFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, data_dir: Path, chosen: str, secret_key: str) -> "BackupFolder":
        """In a chosen folder each arcade has its own, and so has a restored copy of one."""
        identity = f"backups {secret_key} {data_dir.resolve()}"
        own = f"fliperama-{sha256(identity.encode()).hexdigest()[:8]}"
        return cls(Path(chosen, own) if chosen else data_dir / "backups")

    def backups(self) -> list[StoredBackup]:
        """Newest first."""
        with suppress(OSError):
            paths = [path for path in self.path.iterdir() if NAME.fullmatch(path.name)]
            return sorted((StoredBackup(_made_at(path), path) for path in paths), reverse=True)
        return []

    def path_for(self, moment: datetime) -> Path:
        return self.path / moment.strftime(NAME_FORMAT)

    def prune(self) -> None:
        """Keep the newest few, and the last of each recent day and week that has one."""
        backups = self.backups()
        by_day = {each.made_at.date(): each for each in reversed(backups)}
        by_week = {each.made_at.isocalendar()[:2]: each for each in reversed(backups)}
        kept = {
            *backups[:NEWEST_KEPT],
            *list(by_day.values())[-DAYS_KEPT:],
            *list(by_week.values())[-WEEKS_KEPT:],
        }
        for old in set(backups) - kept:
            old.path.unlink()
        self.delete_leftovers()

    def delete_leftovers(self) -> None:
        """Delete drafts, and the files that no backup needs, if each can say what it needs."""
        for draft in self.path.glob(".fliperama-*"):
            draft.unlink()
        with suppress(backup_archive.BackupError):
            lists = [backup_archive.digests_in(each.path) for each in self.backups()]
            needed = set().union(*lists)
            for path in self.path.glob(f"{SHARED_BLOBS}/*"):
                if path.name not in needed:
                    path.unlink()

    def size(self) -> int:
        files = (*self.path.glob("*.zip"), *self.path.glob(f"{SHARED_BLOBS}/*"))
        return sum(_sizes(files))


def _made_at(path: Path) -> datetime:
    return datetime.strptime(path.name, NAME_FORMAT).replace(tzinfo=UTC)


def _sizes(files: tuple[Path, ...]) -> Iterator[int]:
    for file in files:
        with suppress(OSError):  # It has just been pruned.
            yield file.stat().st_size
