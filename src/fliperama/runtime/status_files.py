"""What the server last found out about its certificate and its backups.

It is kept in files, because it belongs to this machine and must not travel in a backup.
"""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import ClassVar, Self

import msgspec


class StatusFile(msgspec.Struct, frozen=True):
    file_name: ClassVar[str]

    @classmethod
    def read(cls, data_dir: Path) -> Self:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((data_dir / cls.file_name).read_bytes(), type=cls)
        return cls()

    def write(self, data_dir: Path) -> bool:
        """On a full disk it only returns false. The disk has a warning of its own."""
        draft = data_dir / f".{self.file_name}"
        with suppress(OSError):
            draft.write_bytes(msgspec.json.encode(self))
            draft.replace(data_dir / self.file_name)
            return True
        return False


class CertificateStatus(StatusFile, frozen=True):
    file_name = "certificate.json"

    expires_at: datetime | None = None
    """None while the server serves no HTTPS itself."""
    is_renewed: bool = False
    """Whether the arcade renews it."""
    error: str = ""
    refused_at: tuple[datetime, ...] = ()
    """When the certificate authority has lately refused."""


class BackupStatus(StatusFile, frozen=True):
    file_name = "backups.json"

    error: str = ""
    """Why the last try failed, if it did."""
    tried_at: datetime | None = None
