"""The backup file: a ZIP archive of a manifest, the secret key, rows and blobs.

An automatic backup only lists its blobs, which are in a folder beside it that all of them share.
"""

import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

FORMAT = 1
MAX_PIECE_BYTES = 64 * 1024 * 1024
"""The limit for a row, a blob or the manifest, each of which is read into memory whole."""
MANIFEST, SECRET_KEY = "manifest.json", "secret.key"
SHARED_BLOBS, SHARED_LIST = "blobs", "shared-blobs.txt"
MAX_RESERVE_BYTES = 1024**3
"""An automatic backup leaves this much of its disk free, or a tenth of a small one."""
ROWS_PER_ROOM_CHECK = 1000
_BLOB = re.compile(r"blobs/([0-9a-f]{64})")
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    OSError,
    msgspec.DecodeError,
)


class BackupError(Exception):
    """Its message tells the host what happened, and what to do."""


class NotQuiet(BackupError):
    """A cluster's automatic backup has found people playing. It is tried again later."""

    EXIT_CODE = 75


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
                if count % ROWS_PER_ROOM_CHECK == 0:
                    self._require_room(0)
                file.write(_checked_size(msgspec.json.encode(row) + b"\n", entry))
                count += 1
        self.tables.append(TableEntry(entry, model, columns, count, last_id))

    def add_blob(self, digest: str, read: Callable[[str], bytes]) -> None:
        data = read(digest)
        if sha256(data).hexdigest() != digest:
            raise BackupError(f"The stored file {digest} is damaged. Replace or delete it.")
        self._store_blob(digest, _checked_size(data, digest))
        self.digests.add(digest)

    def finish(self, version: str, migrations: list[tuple[str, str]], key: str) -> Manifest:
        manifest = Manifest(FORMAT, version, migrations, self.tables, len(self.digests))
        self._archive.writestr(SECRET_KEY, key)
        self._archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        return manifest

    def _store_blob(self, digest: str, data: bytes) -> None:
        self._archive.writestr(f"blobs/{digest}", data)

    def _require_room(self, size: int) -> None:
        """Whoever asks for a backup by hand may fill their disk with it."""


class SharingWriter(BackupWriter):
    """Writes an automatic backup."""

    def __init__(self, archive: ZipFile, folder: Path) -> None:
        super().__init__(archive)
        self._shared = folder / SHARED_BLOBS
        self._shared.mkdir(mode=0o700, exist_ok=True)

    def add_blob(self, digest: str, read: Callable[[str], bytes]) -> None:
        """A shared copy that has been damaged is made again, which mends the older backups too."""
        with suppress(OSError):
            if sha256((self._shared / digest).read_bytes()).hexdigest() == digest:
                self.digests.add(digest)
                return
        super().add_blob(digest, read)

    def finish(self, version: str, migrations: list[tuple[str, str]], key: str) -> Manifest:
        self._archive.writestr(SHARED_LIST, "\n".join(sorted(self.digests)))
        return super().finish(version, migrations, key)

    def _store_blob(self, digest: str, data: bytes) -> None:
        self._require_room(len(data))
        with (self._shared / digest).open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def _require_room(self, size: int) -> None:
        disk = shutil.disk_usage(self._shared)
        if disk.free - size < (reserve := reserve_of(disk.total)):
            raise BackupError(
                f"It would leave less than {reserve >> 20} MB free on that disk. "
                "Make room there, or choose another folder."
            )


def reserve_of(disk_bytes: int) -> int:
    return min(MAX_RESERVE_BYTES, disk_bytes // 10)


@contextmanager
def writing(path: Path, shares_blobs: bool = False) -> Iterator[BackupWriter]:
    """Write a backup that only its owner can read. It gets its name only when it is whole."""
    descriptor, draft = mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                yield SharingWriter(archive, path.parent) if shares_blobs else BackupWriter(archive)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


class BackupReader:
    """Reads a backup without unpacking it, so that no name in the archive becomes a path."""

    def __init__(self, archive: ZipFile, folder: Path) -> None:
        self._archive = archive
        self._shared = folder / SHARED_BLOBS if SHARED_LIST in archive.namelist() else None
        if any(e.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for e in archive.infolist()):
            raise DamagedBackup("unknown compression")  # Other methods unpack without a limit.
        text = self._read(MANIFEST)
        if msgspec.json.decode(text, type=_Format).format > FORMAT:
            raise BackupError("A newer Fliperama made this backup. Upgrade, then restore it.")
        self.manifest = msgspec.json.decode(text, type=Manifest)
        self.secret_key = self._read(SECRET_KEY).decode()
        names = archive.namelist()
        if self._shared:
            names = [f"blobs/{line}" for line in self._read(SHARED_LIST).decode().split()]
        self.digests = [blob[1] for name in names if (blob := _BLOB.fullmatch(name))]

    def rows(self, table: TableEntry) -> Iterator[list[Any]]:
        with self._archive.open(table.entry) as file:
            while line := file.readline(MAX_PIECE_BYTES):
                yield msgspec.json.decode(line, type=list[Any])

    def blob(self, digest: str) -> bytes:
        if not self._shared:
            return self._read(f"blobs/{digest}")
        try:
            return (self._shared / digest).read_bytes()
        except FileNotFoundError:
            raise BackupError(
                f"This automatic backup needs the `{SHARED_BLOBS}` folder that was beside it, with "
                "all its files. Give it to `fliperama restore` in that place, or use a file from "
                "the admin page's Download, which is whole in itself."
            ) from None

    def whole(self) -> Iterator[bytes]:
        """The same backup as one file that needs no other, in pieces."""
        output = _Pipe()
        with ZipFile(cast(IO[bytes], output), "w", ZIP_DEFLATED) as copy:
            for entry in (*(table.entry for table in self.manifest.tables), SECRET_KEY, MANIFEST):
                with (
                    self._archive.open(entry) as old,
                    copy.open(entry, "w", force_zip64=True) as new,
                ):
                    while piece := old.read(1 << 20):
                        new.write(piece)
                        yield output.take()
            for digest in self.digests:
                copy.writestr(f"blobs/{digest}", self.blob(digest), compresslevel=1)
                yield output.take()
        yield output.take()

    def verify(self, except_for: Set[str] = frozenset()) -> None:
        """`except_for` are blobs that are known to be sound."""
        try:
            self._verify(except_for)
        except _DAMAGE as error:
            raise DamagedBackup(error) from None

    def _verify(self, except_for: Set[str]) -> None:
        if len(self.digests) != self.manifest.blobs or not self.secret_key:
            raise DamagedBackup("a part is missing")
        for table in self.manifest.tables:
            if sum(1 for _ in self.rows(table)) != table.rows:
                raise DamagedBackup(f"{table.model} has the wrong number of rows")
        for digest in self.digests:
            if digest not in except_for and sha256(self.blob(digest)).hexdigest() != digest:
                raise DamagedBackup(f"blob {digest} has changed")

    def _read(self, entry: str) -> bytes:
        with self._archive.open(entry) as file:
            data = file.read(MAX_PIECE_BYTES + 1)
        if len(data) > MAX_PIECE_BYTES:
            raise DamagedBackup(f"{entry} is too large")
        return data


@contextmanager
def reading(path: Path, verifies: bool = True) -> Iterator[BackupReader]:
    """Open a backup. As a rule, all of it is read and verified first."""
    with path.open("rb") as file:
        try:
            reader = BackupReader(ZipFile(file), path.parent)
        except _DAMAGE as error:
            raise DamagedBackup(error) from None
        if verifies:
            reader.verify()
        yield reader


def digests_in(path: Path) -> list[str]:
    with reading(path, verifies=False) as reader:
        return reader.digests


class _Pipe:
    """Takes what `ZipFile` writes. It cannot seek, so nothing that was taken is written again."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        taken, self._pieces = b"".join(self._pieces), []
        return taken


def _checked_size(data: bytes, name: str) -> bytes:
    if len(data) > MAX_PIECE_BYTES:
        raise BackupError(f"{name} is too large for a backup, which takes pieces of up to 64 MiB.")
    return data
