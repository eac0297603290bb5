"""Goes through what a user dropped, archives included, and finds which files make each song."""

import uuid
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import dirname, splitext

from fliperama.contracts.song_faults import (
    BadSong,
    ChartOmission,
    OmissionKind,
    SongFault,
    UnusedFiles,
)
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.archives import UploadEntry, on_disk, open_archive
from fliperama.services.songs.importers.audio_index import AudioIndex, is_effect, key
from fliperama.services.songs.importers.chart_files import open_chart
from fliperama.services.songs.importers.file_kinds import MAX_BYTES, FileKind, kind_of, sniff
from fliperama.services.songs.importers.text import clean

MAX_LOOSE_SOUNDS = 8
"""More unused sounds than this, dropped with a chart, are its keysounds."""
MAX_EFFECT_DEPTH = 3
"""How many folders below a chart its hit sounds may be."""
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")


@dataclass(frozen=True)
class RejectedFile:
    name: str
    fault: SongFault
    detail: str = ""


@dataclass
class SongFiles:
    """Which files make one song. They can be read until the next song is asked for."""

    name: str
    audio: UploadEntry | None
    charts: dict[UploadEntry, list[str]] = field(default_factory=dict)
    """For each chart file, the names by which it refers to this audio."""
    omissions: tuple[ChartOmission, ...] = ()


def reject(name: str, bad: BadSong) -> RejectedFile:
    return RejectedFile(clean(name), bad.fault, bad.detail)


class UploadScanner:
    """One pass over an upload, within its limits."""

    def __init__(self, files: Sequence[tuple[str, Path]], scratch: Path) -> None:
        self._paths = {on_disk(name, path): path for name, path in files}
        self._scratch = scratch
        self._size = sum(entry.size for entry in self._paths)
        self._max_unpacked = limits.max_unpacked_bytes(self._size)
        self._unpacked = 0
        self._files = limits.Budget(limits.MAX_FILES * 4, SongFault.TOO_MANY_FILES)
        self._unused: list[str] = []

    def unused(self) -> UnusedFiles:
        """The files skipped so far. Pictures and hit sounds come last, as nobody misses those."""
        names = sorted(
            self._unused, key=lambda name: name.lower().endswith(PICTURES) or is_effect(name)
        )
        return UnusedFiles(tuple(names[: limits.MAX_UNUSED_NAMES]), len(names))

    def songs(self) -> Iterator[SongFiles | RejectedFile]:
        name = next((entry.name for entry in self._paths), "")
        try:
            limits.check_size(self._size, limits.MAX_UPLOAD_BYTES)
            kinds = {e: sniff(e) for e in self._paths if not e.is_macos_metadata}
            songs = limits.Budget(limits.MAX_SONGS, SongFault.TOO_MANY_SONGS)
            with closing(self._among(kinds, depth=0)) as found:
                for song in found:
                    name = song.name
                    songs.spend()
                    yield song
            if self._paths and not songs.spent:
                raise BadSong(SongFault.NO_SONGS)
        except BadSong as bad:
            yield reject(name, bad)

    def _among(
        self, kinds: dict[UploadEntry, FileKind], depth: int, prefix: str = ""
    ) -> Generator[SongFiles | RejectedFile, None, None]:
        """`prefix` names the archive that the files are in, unless it is the whole upload."""
        of: defaultdict[FileKind, list[UploadEntry]] = defaultdict(list)
        for entry in sorted(kinds, key=lambda entry: entry.path) if depth else kinds:
            of[kinds[entry]].append(entry)
        others = (entry for entry in of[FileKind.OTHER] if not entry.is_link)
        media = [*of[FileKind.AUDIO], *of[FileKind.VIDEO], *of[FileKind.UNSUPPORTED_MEDIA]]
        audio_index = AudioIndex([*media, *others])
        used = set()
        for song in _charted(of[FileKind.CHART], audio_index):
            used.add(song.audio if isinstance(song, SongFiles) else None)
            yield song
        charted = {chart.folder for chart in of[FileKind.CHART]}
        foreign = [e for e in of[FileKind.FOREIGN_CHART] if e.folder not in charted]
        folders = charted | {entry.folder for entry in foreign}
        replaced, refused = _without_their_charts(foreign, audio_index)
        used.update(replaced)
        plain = _uncharted(of[FileKind.AUDIO], used, folders, is_loose=not depth)
        for entry in (*of[FileKind.VIDEO], *of[FileKind.UNSUPPORTED_MEDIA]):
            # Beside a chart, a video is its background.
            if entry in used or _is_under(entry.folder, folders):
                continue
            if kinds[entry] is FileKind.VIDEO:
                plain.append(entry)
            else:
                refused[entry] = BadSong(SongFault.AUDIO_FORMAT, entry.suffix)
        if not depth and not charted:
            refused |= {
                e: BadSong(SongFault.UNSUPPORTED) for e in of[FileKind.OTHER] if not e.folder
            }
        reported = {*used, *plain, *refused, *of[FileKind.CHART], *of[FileKind.ARCHIVE]}
        self._unused += (clean(prefix + entry.path) for entry in kinds if entry not in reported)
        yield from replaced.values()
        yield from (SongFiles(entry.path, entry) for entry in plain)
        yield from (reject(entry.path, bad) for entry, bad in refused.items())
        for entry in of[FileKind.ARCHIVE]:
            try:
                yield from self._inside(entry, depth + 1)
            except BadSong as bad:
                yield reject(entry.path, bad)

    def _inside(self, archive: UploadEntry, depth: int) -> Iterator[SongFiles | RejectedFile]:
        if depth > limits.MAX_ARCHIVE_DEPTH:
            raise BadSong(SongFault.TOO_DEEP)
        copy = self._scratch / uuid.uuid4().hex
        try:
            if archive not in self._paths:
                archive.save(copy, MAX_BYTES[FileKind.ARCHIVE])
            with open_archive(self._paths.get(archive, copy)) as entries:
                kinds = {entry: kind_of(entry) for entry in entries}
                self._charge_limits(kinds)
                is_empty = True
                is_whole_upload = depth == 1 and len(self._paths) == 1
                for song in self._among(
                    kinds, depth, "" if is_whole_upload else f"{archive.path}/"
                ):
                    is_empty = False
                    yield song
                if is_empty:
                    raise BadSong(SongFault.NO_SONGS)
        finally:
            copy.unlink(missing_ok=True)

    def _charge_limits(self, kinds: dict[UploadEntry, FileKind]) -> None:
        """A file past its own limit is never unpacked, and so costs only its own song."""
        self._files.spend(len(kinds))
        size = sum(entry.size for entry, kind in kinds.items() if entry.size <= MAX_BYTES[kind])
        if self._unpacked + size > self._max_unpacked:
            raise BadSong(SongFault.UNPACKS_TOO_LARGE, f"{self._max_unpacked // limits.MB} MB")
        self._unpacked += size


def _charted(
    charts: list[UploadEntry], audio_index: AudioIndex
) -> Iterator[SongFiles | RejectedFile]:
    """The charts in one folder that share their audio are one song."""
    folders = defaultdict(list)
    for chart in charts:
        folders[chart.folder].append(chart)
    for neighbours in folders.values():
        songs: dict[UploadEntry | str, SongFiles] = {}
        for chart in sorted(neighbours, key=lambda chart: chart.suffix == ".sm"):
            try:
                names = open_chart(chart.name, chart.read(limits.MAX_CHART_BYTES)).audio_names()
            except BadSong as bad:
                yield reject(chart.path, bad)
                continue
            for name in names:
                audio = audio_index.audio_of(chart, name)
                song = songs.setdefault(
                    audio or key(name or chart.path), SongFiles(chart.path, audio)
                )
                song.charts.setdefault(chart, []).append(name)
        if len(songs) == 1:
            _adopt_renamed_audio(next(iter(songs.values())), audio_index)
        yield from songs.values()


def _adopt_renamed_audio(song: SongFiles, audio_index: AudioIndex) -> None:
    """Like StepMania, takes the folder's only music if the file that a chart names is gone.

    Beside an osu! beatmap, a lone sound is as likely to be a hit sound.
    """
    chart, names = next(iter(song.charts.items()))
    if not song.audio and chart.suffix != ".osu" and (only := audio_index.only_music(chart.folder)):
        song.audio = only
        song.omissions = (ChartOmission(OmissionKind.NAMED_AUDIO, 1, clean(names[0])),)


def _without_their_charts(
    foreign: list[UploadEntry], audio_index: AudioIndex
) -> tuple[dict[UploadEntry, SongFiles], dict[UploadEntry, BadSong]]:
    """For charts in formats that we do not read: the songs by their audio, and what to report."""
    songs, refused = {}, {}
    for chart in foreign:
        if audio := audio_index.audio_of(chart, ""):
            omission = ChartOmission(OmissionKind.OTHER_FORMAT, 1, chart.suffix)
            songs[audio] = SongFiles(audio.path, audio, omissions=(omission,))
        fault = SongFault.CHART_REPLACED if audio else SongFault.OTHER_CHART
        refused[audio or chart.folder] = chart, BadSong(fault, chart.suffix)
    return songs, dict(refused.values())


def _uncharted(
    sounds: list[UploadEntry], used: set[UploadEntry | None], charted: set[str], is_loose: bool
) -> list[UploadEntry]:
    """The audio that is a song by itself, and not a hit sound or a preview beside a chart."""
    if not charted:
        return list(sounds)
    stems = {key(splitext(entry.path)[0]) for entry in used if entry}
    spare = [entry for entry in sounds if key(splitext(entry.path)[0]) not in stems]
    if not is_loose:
        return [entry for entry in spare if not _is_under(entry.folder, charted)]
    spare = [entry for entry in spare if not is_effect(entry.name)]
    return spare if len(spare) <= MAX_LOOSE_SOUNDS else [e for e in spare if e.size > limits.MB]


def _is_under(folder: str, folders: set[str]) -> bool:
    for _ in range(MAX_EFFECT_DEPTH + 1):
        if folder in folders:
            return True
        folder = dirname(folder)
    return False
