"""Opens a zip file that nobody vouches for. No name in it is ever used as a path on disk."""

import io
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from posixpath import basename, dirname, normpath, splitext

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.text import decode_unmarked

ZIP_MARK = b"PK"
OTHER_MARKS = {b"Rar!": "RAR", b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip", b"\xfd7zXZ": "xz"}
ENCRYPTED, UTF8_NAME = 0x1, 0x800
# Python unpacks other methods with no bound on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)


@dataclass(frozen=True, eq=False)
class UploadEntry:
    """A file that was dropped, or one in an archive."""

    path: str
    size: int
    chunks: Callable[[], Iterator[bytes]]
    spellings: tuple[str, ...] = ()
    """What else its path may be, where an archive does not say how it is encoded."""
    is_link: bool = False

    @cached_property
    def folder(self) -> str:
        return dirname(self.path)

    @cached_property
    def name(self) -> str:
        return basename(self.path)

    @cached_property
    def suffix(self) -> str:
        return splitext(self.name)[1].lower()

    @property
    def is_litter(self) -> bool:
        return self.name.startswith("._") or "__MACOSX" in self.folder.split("/")

    def read(self, largest: int) -> bytes:
        limits.check_size(self.size, largest)
        return b"".join(self.chunks())

    def save(self, target: Path, largest: int) -> None:
        limits.check_size(self.size, largest)
        try:
            with target.open("wb") as file:
                file.writelines(self.chunks())
        except BaseException:
            target.unlink(missing_ok=True)
            raise


def tidy(path: str) -> str:
    return normpath("/" + path.replace("\\", "/")).lstrip("/")


def on_disk(name: str, path: Path) -> UploadEntry:
    def chunks() -> Iterator[bytes]:
        with path.open("rb") as file:
            yield from iter(partial(file.read, limits.MB), b"")

    return UploadEntry(tidy(name), path.stat().st_size, chunks)


class _BoundedReader(io.BufferedReader):
    """`zipfile` reads the list of files in one piece, however long that claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > limits.MAX_DIRECTORY_BYTES:
            raise BadSong(SongFault.TOO_MANY_FILES, str(limits.MAX_FILES))
        return super().read(size)


@contextmanager
def open_archive(path: Path) -> Iterator[list[UploadEntry]]:
    with _BoundedReader(io.FileIO(path)) as file, _open_zip(file) as archive:
        if len(archive.infolist()) > limits.MAX_FILES:
            raise BadSong(SongFault.TOO_MANY_FILES, str(limits.MAX_FILES))
        entries = (_entry(archive, info) for info in archive.infolist() if _is_file(info))
        yield [entry for entry in entries if not entry.is_litter]


def _open_zip(file: _BoundedReader) -> zipfile.ZipFile:
    start = file.read(8)
    if not start:
        raise BadSong(SongFault.EMPTY_FILE)
    for mark, kind in OTHER_MARKS.items():
        if start.startswith(mark):
            raise BadSong(SongFault.OTHER_ARCHIVE, kind)
    try:
        return zipfile.ZipFile(file)
    except DAMAGE:
        if not start.startswith(ZIP_MARK):
            raise BadSong(SongFault.UNSUPPORTED) from None
    file.seek(max(0, file.seek(0, io.SEEK_END) - 2**16))
    has_end = b"PK\x05\x06" in file.read()[:-18]
    raise BadSong(SongFault.DAMAGED_ARCHIVE if has_end else SongFault.CUT_OFF)


def _is_file(info: zipfile.ZipInfo) -> bool:
    return not info.filename.endswith(("/", "\\"))


def _entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> UploadEntry:
    chunks = partial(_unzip, archive, info)
    if stat.S_ISLNK(info.external_attr >> 16):
        return UploadEntry(tidy(info.filename), 0, chunks, is_link=True)
    if info.flag_bits & UTF8_NAME or info.orig_filename.isascii():
        return UploadEntry(tidy(info.filename), info.file_size, chunks)
    try:
        # `filename` has had backslashes replaced on Windows, and Shift-JIS has them inside letters.
        raw = info.orig_filename.encode("cp437")
    except UnicodeEncodeError:
        return UploadEntry(tidy(info.filename), info.file_size, chunks)
    others = (tidy(raw.decode(page, "replace")) for page in ("cp932", "cp850", "cp1252"))
    return UploadEntry(tidy(decode_unmarked(raw, "cp437")), info.file_size, chunks, tuple(others))


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    """`zipfile` stops at the stated size, so a header that lies ends in a wrong checksum."""
    if info.flag_bits & ENCRYPTED:
        raise BadSong(SongFault.ENCRYPTED)
    if info.compress_type not in METHODS:
        method = zipfile.compressor_names.get(info.compress_type, str(info.compress_type))  # type: ignore[attr-defined]
        raise BadSong(SongFault.OTHER_ARCHIVE, method)
    try:
        with archive.open(info) as file:
            yield from iter(partial(file.read, limits.MB), b"")
    except DAMAGE:
        raise BadSong(SongFault.DAMAGED_ARCHIVE) from None
