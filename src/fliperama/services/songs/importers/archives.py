"""Opens an untrusted zip file. No name in it is ever used as a path on disk."""

import io
import re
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

from fliperama.contracts.encodings import encoding_of
from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.text import ASIAN_CODE_PAGES

ZIP_SIGNATURE = b"PK"
OTHER_SIGNATURES = {b"Rar!": "RAR", b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip", b"\xfd7zXZ": "xz"}
CODE_PAGES = ("cp850", "cp1252", *ASIAN_CODE_PAGES)
ENCRYPTED, UTF8_NAME = 0x1, 0x800
# Python unpacks other methods with no bound on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ZIP_ERRORS = (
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
    is_link: bool = False
    raw_path: bytes = b""
    """The path's bytes, if its archive did not say how they are encoded."""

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
    def is_macos_metadata(self) -> bool:
        return self.name.startswith("._") or "__MACOSX" in self.folder.split("/")

    def read(self, max_bytes: int) -> bytes:
        limits.check_size(self.size, max_bytes)
        return b"".join(self.chunks())

    def save(self, target: Path, max_bytes: int) -> None:
        limits.check_size(self.size, max_bytes)
        try:
            with target.open("wb") as file:
                file.writelines(self.chunks())
        except BaseException:
            target.unlink(missing_ok=True)
            raise


def normalise_path(path: str) -> str:
    return normpath("/" + path.replace("\\", "/")).lstrip("/")


def on_disk(name: str, path: Path) -> UploadEntry:
    def chunks() -> Iterator[bytes]:
        with path.open("rb") as file:
            yield from iter(partial(file.read, limits.MB), b"")

    return UploadEntry(normalise_path(name), path.stat().st_size, chunks)


class _BoundedReader(io.BufferedReader):
    """Caps each read, since `zipfile` reads the directory whole, however long it claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > limits.MAX_DIRECTORY_BYTES:
            raise BadSong(SongFault.TOO_MANY_FILES, str(limits.MAX_FILES))
        return super().read(size)


@contextmanager
def open_archive(path: Path) -> Iterator[list[UploadEntry]]:
    with _BoundedReader(io.FileIO(path)) as file, _open_zip(file) as archive:
        if len(archive.infolist()) > limits.MAX_FILES:
            raise BadSong(SongFault.TOO_MANY_FILES, str(limits.MAX_FILES))
        yield [entry for entry in _entries(archive) if not entry.is_macos_metadata]


def _open_zip(file: _BoundedReader) -> zipfile.ZipFile:
    start = file.read(8)
    if not start:
        raise BadSong(SongFault.EMPTY_FILE)
    for mark, kind in OTHER_SIGNATURES.items():
        if start.startswith(mark):
            raise BadSong(SongFault.OTHER_ARCHIVE, kind)
    try:
        return zipfile.ZipFile(file)
    except ZIP_ERRORS:
        if not start.startswith(ZIP_SIGNATURE):
            raise BadSong(SongFault.UNSUPPORTED) from None
    file.seek(max(0, file.seek(0, io.SEEK_END) - 2**16))
    has_end = b"PK\x05\x06" in file.read()[:-18]
    raise BadSong(SongFault.DAMAGED_ARCHIVE if has_end else SongFault.CUT_OFF)


def _entries(archive: zipfile.ZipFile) -> Iterator[UploadEntry]:
    """A zip marks names that are in UTF-8. The others are in one code page, which it omits."""
    # `zipfile` has read unmarked names as CP437. Only `orig_filename` still has every byte.
    unmarked = {
        info: info.orig_filename.encode("cp437")
        for info in archive.infolist()
        if not info.flag_bits & UTF8_NAME and not info.orig_filename.isascii()
    }
    # Each word counts once: a pack repeats its folders' names, and repetition misleads chardet.
    words = dict.fromkeys(re.split(rb"[/.]", b"/".join(unmarked.values())))
    encoding = encoding_of(b" ".join(word for word in words if not word.isascii()), *CODE_PAGES)
    for info in archive.infolist():
        path = unmarked[info].decode(encoding, "replace") if info in unmarked else info.filename
        if not path.endswith(("/", "\\")):
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            size, chunks = 0 if is_link else info.file_size, partial(_unzip, archive, info)
            yield UploadEntry(normalise_path(path), size, chunks, is_link, unmarked.get(info, b""))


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
    except ZIP_ERRORS:
        raise BadSong(SongFault.DAMAGED_ARCHIVE) from None
