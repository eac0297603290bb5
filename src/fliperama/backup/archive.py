"""The backup file: a ZIP archive of a manifest, the secret key, rows and blobs."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

FORMAT = 1
MAX_PIECE_BYTES = 64 * 1024 * 1024
"""The limit for a row, a blob or the manifest, each of which is read into memory whole."""
MANIFEST, SECRET_KEY = "manifest.json", "secret.key"
_BLOB = re.compile(r"blobs/([0-9a-f]{64})")
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)


class BackupError(Exception):
    """Its message tells the host what happened, and what to do."""


class DamagedBackup(BackupError):
    def __init__(self, detail: object) -> None:
        super().__init__(f"The file is damaged or is no backup ({detail!s:.200}). Use another.")


class TableEntry(msgspec.Struct, frozen=True):
    """The manifest's record of one table. `entry` names its file in the archive."""

    entry: str
    model: str
    columns: list[str]
    rows: int
    last_id: int


class Manifest(msgspec.Struct):
    format: int
    version: str
    migrations: list[tuple[str, str]]
    tables: list[TableEntry]
    blobs: int


class _Format(msgspec.Struct):
    """The one field that every version's manifest has."""

    format: int


class BackupWriter:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.tables: list[TableEntry] = []
        self.digests: set[str] = set()

    def add_table(self, model: str, columns: list[str], rows: Iterable[Any], last_id: int) -> None:
        entry, count = f"tables/{len(self.tables)}-{model}.jsonl", 0
        with self._archive.open(entry, "w", force_zip64=True) as file:
            for row in rows:
                file.write(_checked_size(msgspec.json.encode(row) + b"\n", entry))
                count += 1
        self.tables.append(TableEntry(entry, model, columns, count, last_id))

    def add_blob(self, digest: str, data: bytes) -> None:
        if sha256(data).hexdigest() != digest:
            raise BackupError(f"The stored file {digest} is damaged. Replace or delete it.")
        self._archive.writestr(f"blobs/{digest}", _checked_size(data, digest))
        self.digests.add(digest)

    def finish(self, version: str, migrations: list[tuple[str, str]], key: str) -> Manifest:
        manifest = Manifest(FORMAT, version, migrations, self.tables, len(self.digests))
        self._archive.writestr(SECRET_KEY, key)
        self._archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        return manifest


@contextmanager
def writing(path: Path) -> Iterator[BackupWriter]:
    """Write a backup that only its owner can read. It gets its name only when it is whole."""
    descriptor, draft = mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                yield BackupWriter(archive)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


class BackupReader:
    """Reads a backup without unpacking it, so that no name in the archive becomes a path."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        if any(e.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for e in archive.infolist()):
            raise DamagedBackup("unknown compression")  # Other methods unpack without a limit.
        text = self._read(MANIFEST)
        if msgspec.json.decode(text, type=_Format).format > FORMAT:
            raise BackupError("A newer Fliperama made this backup. Upgrade, then restore it.")
        self.manifest = msgspec.json.decode(text, type=Manifest)
        self.secret_key = self._read(SECRET_KEY).decode()
        self.digests = [blob[1] for name in archive.namelist() if (blob := _BLOB.fullmatch(name))]

    def rows(self, table: TableEntry) -> Iterator[list[Any]]:
        with self._archive.open(table.entry) as file:
            while line := file.readline(MAX_PIECE_BYTES):
                yield msgspec.json.decode(line, type=list[Any])

    def blob(self, digest: str) -> bytes:
        return self._read(f"blobs/{digest}")

    def verify(self) -> None:
        if len(self.digests) != self.manifest.blobs or not self.secret_key:
            raise DamagedBackup("a part is missing")
        for table in self.manifest.tables:
            if sum(1 for _ in self.rows(table)) != table.rows:
                raise DamagedBackup(f"{table.model} has the wrong number of rows")
        for digest in self.digests:
            if sha256(self.blob(digest)).hexdigest() != digest:
                raise DamagedBackup(f"blob {digest} has changed")

    def _read(self, entry: str) -> bytes:
        with self._archive.open(entry) as file:
            data = file.read(MAX_PIECE_BYTES + 1)
        if len(data) > MAX_PIECE_BYTES:
            raise DamagedBackup(f"{entry} is too large")
        return data


@contextmanager
def reading(path: Path) -> Iterator[BackupReader]:
    """Open a backup. All of it is read and verified first."""
    with path.open("rb") as file:
        try:
            reader = BackupReader(ZipFile(file))
            reader.verify()
        except (*_DAMAGE, msgspec.DecodeError) as error:
            raise DamagedBackup(error) from None
        yield reader


def _checked_size(data: bytes, name: str) -> bytes:
    if len(data) > MAX_PIECE_BYTES:
        raise BackupError(f"{name} is too large for a backup, which takes pieces of up to 64 MiB.")
    return data
