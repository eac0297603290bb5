"""Unpacks what a user dropped, a song at a time."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from msgspec.structs import replace

from fliperama.contracts.song_faults import BadSong, ChartOmission, SongFault, UnusedFiles
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.archives import UploadEntry
from fliperama.services.songs.importers.audio_index import AUDIO
from fliperama.services.songs.importers.chart_files import open_chart
from fliperama.services.songs.importers.file_kinds import FileKind, kind_of
from fliperama.services.songs.importers.imported_song import ImportedSong
from fliperama.services.songs.importers.lead_in import NO_LEAD_IN, LeadIn, lead_in_of
from fliperama.services.songs.importers.scanner import (
    RejectedFile,
    SongFiles,
    UploadScanner,
    reject,
)
from fliperama.services.songs.importers.song_builder import SongBuilder
from fliperama.services.songs.importers.text import clean


@dataclass(frozen=True)
class UnpackedSong:
    """A song whose audio has been written to disk, with its charts if it has any."""

    name: str
    imported: ImportedSong | None
    """None for audio that has no chart."""
    audio: Path
    """A file of its own in the scratch folder, for the caller to delete."""
    omissions: tuple[ChartOmission, ...] = ()
    """Of a song with no chart. `imported` has its own."""


@dataclass
class SongPack:
    """An upload, which unpacks one song at a time as it is iterated. Rejected files count too."""

    files: Sequence[tuple[str, Path]]
    scratch: Path
    unused: UnusedFiles = field(default_factory=UnusedFiles, init=False)
    """Known once it has been iterated to its end."""

    def __len__(self) -> int:
        return self._count

    @cached_property
    def _count(self) -> int:
        return sum(1 for _ in UploadScanner(self.files, self.scratch).songs())

    def __iter__(self) -> Iterator[UnpackedSong | RejectedFile]:
        return (take() for _, take in self.lazily())

    def lazily(self) -> Iterator[tuple[str, Callable[[], UnpackedSong | RejectedFile]]]:
        """Yields each song's name and a function that unpacks it, valid until the next song."""
        scanner = UploadScanner(self.files, self.scratch)
        for song in scanner.songs():
            yield clean(song.name), partial(_unpack_song, song, self.scratch)
        self.unused = scanner.unused()


def unpack(files: Sequence[tuple[str, Path]], scratch: Path) -> SongPack:
    """`files` has the user's name for each file, and where it is. They are left as they are."""
    return SongPack(files, scratch)


def read_charts(
    path: Path, scratch: Path
) -> Iterator[ImportedSong | UnpackedSong | RejectedFile | UnusedFiles]:
    """Like `unpack`, but a song that has charts is only its `ImportedSong`, and needs no audio."""
    scanner = UploadScanner([(path.name, path)], scratch)
    for song in scanner.songs():
        if isinstance(song, RejectedFile):
            yield song
        elif not song.charts:
            yield _unpack_song(song, scratch)
        else:
            try:
                yield _import_charts(song, _lead_in(song.audio, scratch))
            except BadSong as bad:
                yield reject(song.name, bad)
    if (unused := scanner.unused()).count:
        yield unused


def _unpack_song(song: SongFiles | RejectedFile, scratch: Path) -> UnpackedSong | RejectedFile:
    if isinstance(song, RejectedFile):
        return song
    try:
        imported = _import_charts(song, _lead_in(song.audio, scratch)) if song.charts else None
        if song.audio is None:
            name = imported.audio_name if imported else ""
            raise BadSong(SongFault.NO_AUDIO, name) if name else BadSong(SongFault.UNNAMED_AUDIO)
        # For a video beside a chart and its audio, the browser sends only the name.
        if imported and not song.audio.size and kind_of(song.audio) is FileKind.VIDEO:
            raise BadSong(SongFault.NO_AUDIO, imported.audio_name)
        if not song.audio.size and kind_of(song.audio) is FileKind.UNSUPPORTED_MEDIA:
            raise BadSong(SongFault.AUDIO_FORMAT, song.audio.suffix)
        path = _save(song.audio, scratch)
    except BadSong as bad:
        return reject(song.name, bad)
    return UnpackedSong(clean(song.name), imported, path, () if imported else song.omissions)


def _save(audio: UploadEntry, scratch: Path) -> Path:
    path = scratch / f"{uuid.uuid4().hex}{audio.suffix if audio.suffix in AUDIO else ''}"
    audio.save(path, limits.MAX_AUDIO_BYTES)
    return path


def _lead_in(audio: UploadEntry | None, scratch: Path) -> LeadIn:
    """Audio that cannot be unpacked has no lead-in, and its chart can still be read."""
    if audio is None:
        return NO_LEAD_IN
    try:
        path = _save(audio, scratch)
    except BadSong:
        return NO_LEAD_IN
    try:
        return lead_in_of(path)
    finally:
        path.unlink()


def _import_charts(song: SongFiles, lead_in: LeadIn) -> ImportedSong:
    """An .sm beside an .ssc is a copy for older games, read only if the .ssc cannot be."""
    if any(chart.suffix == ".ssc" for chart in song.charts):
        newer = {chart: names for chart, names in song.charts.items() if chart.suffix != ".sm"}
        if len(newer) < len(song.charts):
            with suppress(BadSong):
                return _read(newer, lead_in, song)
            older = {c: names for c, names in song.charts.items() if c.suffix != ".ssc"}
            return _read(older, lead_in, song)
    return _read(song.charts, lead_in, song)


def _read(charts: dict[UploadEntry, list[str]], lead_in: LeadIn, song: SongFiles) -> ImportedSong:
    builder = SongBuilder(lead_in)
    for chart, audio_names in charts.items():
        with builder.skipping_if_bad(chart.name):
            open_chart(chart.name, chart.read(limits.MAX_CHART_BYTES)).read(builder, audio_names)
    imported = builder.build()
    return replace(imported, omissions=(*song.omissions, *imported.omissions))
