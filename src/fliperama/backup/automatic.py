"""Adds a backup to the arcade's folder of them, checks it, and prunes the old ones."""

from datetime import UTC, datetime

from filelock import FileLock, Timeout

from fliperama.backup.saving import save
from fliperama.boot.config import Config
from fliperama.runtime import backup_archive
from fliperama.runtime.backup_archive import BackupError, Manifest
from fliperama.runtime.backup_folder import BackupFolder


def add_backup(config: Config, folder: BackupFolder) -> Manifest:
    # The parent must be there already: a drive that is not mounted must not fill this disk.
    folder.path.mkdir(mode=0o700, exist_ok=True)
    try:
        with FileLock(folder.path / "lock", blocking=False):
            return _add(config, folder)
    except Timeout:
        raise BackupError("Another backup is being made there. Wait for it.") from None


def _add(config: Config, folder: BackupFolder) -> Manifest:
    path = folder.path_for(datetime.now(UTC))
    folder.delete_leftovers()
    try:
        manifest = save(config, path, is_automatic=True)
        with backup_archive.reading(path):
            pass
    except BaseException:
        path.unlink(missing_ok=True)
        folder.delete_leftovers()
        raise
    folder.prune()
    sound = set(backup_archive.digests_in(path))
    for older in folder.backups()[1:]:
        try:
            with backup_archive.reading(older.path, verifies=False) as reader:
                reader.verify(except_for=sound)
                sound.update(reader.digests)
        except BackupError as error:
            raise BackupError(f"The new one is whole, but {older.path} is not. {error}") from None
    return manifest
