"""Goes through what a user dropped, archives included, and finds which files make each song."""

import uuid
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import dirname, splitext

from fliperama.contracts.flaws import BadSong, Flaw, UnusedFiles
from fliperama.services.songs.reading import limits
from fliperama.services.songs.reading.archives import Entry, on_disk, open_archive
from fliperama.services.songs.reading.files import open_chart
from fliperama.services.songs.reading.kinds import LARGEST, Kind, kind_of, sniff
from fliperama.services.songs.reading.shelf import Shelf, is_effect, key
from fliperama.services.songs.reading.text import clean

MOST_STRAYS = 8
"""More unused sounds than this, dropped with a chart, are its keysounds."""
DEEPEST_EFFECT = 3
"""How many folders below a chart its hit sounds may be."""
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")


@dataclass(frozen=True)
class Reject:
    name: str
    flaw: Flaw
    detail: str = ""


@dataclass
class Song:
    """Which files make one song. They can be read until the next song is asked for."""

    name: str
    audio: Entry | None
    charts: dict[Entry, list[str]] = field(default_factory=dict)
    """Each with the names by which it calls this audio."""


def reject(name: str, bad: BadSong) -> Reject:
    return Reject(clean(name), bad.flaw, bad.detail)


class Search:
    """One pass over an upload, within its limits."""

    def __init__(self, files: Sequence[tuple[str, Path]], scratch: Path) -> None:
        self._paths = {on_disk(name, path): path for name, path in files}
        self._scratch = scratch
        self._size = sum(entry.size for entry in self._paths)
        self._largest = limits.largest_unpacked(self._size)
        self._unpacked = 0
        self._files = limits.Allowance(limits.MOST_FILES * 4, Flaw.TOO_MANY_FILES)
        self._unused: list[str] = []

    def unused(self) -> UnusedFiles:
        """So far. Pictures and hit sounds come last, as nobody takes them for songs."""
        names = sorted(
            self._unused, key=lambda name: name.lower().endswith(PICTURES) or is_effect(name)
        )
        return UnusedFiles(tuple(names[: limits.MAX_UNUSED_NAMES]), len(names))

    def songs(self) -> Iterator[Song | Reject]:
        name = next((entry.name for entry in self._paths), "")
        try:
            limits.check_size(self._size, limits.LARGEST_UPLOAD_BYTES)
            kinds = {e: sniff(e) for e in self._paths if not e.is_litter}
            songs = limits.Allowance(limits.MOST_SONGS, Flaw.TOO_MANY_SONGS)
            with closing(self._among(kinds, depth=0)) as found:
                for song in found:
                    name = song.name
                    songs.spend()
                    yield song
            if self._paths and not songs.spent:
                raise BadSong(Flaw.NO_SONGS)
        except BadSong as bad:
            yield reject(name, bad)

    def _among(
        self, kinds: dict[Entry, Kind], depth: int, prefix: str = ""
    ) -> Generator[Song | Reject, None, None]:
        """`prefix` names the archive that the files are in, unless it is the whole upload."""
        of: defaultdict[Kind, list[Entry]] = defaultdict(list)
        for entry in sorted(kinds, key=lambda entry: entry.path) if depth else kinds:
            of[kinds[entry]].append(entry)
        others = (entry for entry in of[Kind.OTHER] if not entry.is_link)
        shelf = Shelf([*of[Kind.AUDIO], *of[Kind.UNSUPPORTED_MEDIA], *others])
        used = set()
        for song in _charted(of[Kind.CHART], shelf):
            used.add(song.audio if isinstance(song, Song) else None)
            yield song
        charted = {chart.folder for chart in of[Kind.CHART]}
        foreign = {e.folder: e for e in of[Kind.FOREIGN_CHART] if e.folder not in charted}
        folders = charted | set(foreign)
        plain = _uncharted(of[Kind.AUDIO], used, folders, is_loose=not depth)
        refused = {e: BadSong(Flaw.OTHER_CHART, e.suffix) for e in foreign.values()}
        for entry in of[Kind.UNSUPPORTED_MEDIA]:
            # Beside a chart, a video is its background.
            if entry not in used and not _is_under(entry.folder, folders):
                refused[entry] = BadSong(Flaw.AUDIO_FORMAT, entry.suffix)
        if not depth and not charted:
            refused |= {e: BadSong(Flaw.UNSUPPORTED) for e in of[Kind.OTHER] if not e.folder}
        reported = {*used, *plain, *refused, *of[Kind.CHART], *of[Kind.ARCHIVE]}
        self._unused += (clean(prefix + entry.path) for entry in kinds if entry not in reported)
        yield from (Song(entry.path, entry) for entry in plain)
        yield from (reject(entry.path, bad) for entry, bad in refused.items())
        for entry in of[Kind.ARCHIVE]:
            try:
                yield from self._inside(entry, depth + 1)
            except BadSong as bad:
                yield reject(entry.path, bad)

    def _inside(self, archive: Entry, depth: int) -> Iterator[Song | Reject]:
        if depth > limits.DEEPEST_ARCHIVE:
            raise BadSong(Flaw.TOO_DEEP)
        copy = self._scratch / uuid.uuid4().hex
        try:
            if archive not in self._paths:
                archive.save(copy, LARGEST[Kind.ARCHIVE])
            with open_archive(self._paths.get(archive, copy)) as entries:
                kinds = {entry: kind_of(entry) for entry in entries}
                self._make_room(kinds)
                is_empty = True
                is_whole_upload = depth == 1 and len(self._paths) == 1
                for song in self._among(
                    kinds, depth, "" if is_whole_upload else f"{archive.path}/"
                ):
                    is_empty = False
                    yield song
                if is_empty:
                    raise BadSong(Flaw.NO_SONGS)
        finally:
            copy.unlink(missing_ok=True)

    def _make_room(self, kinds: dict[Entry, Kind]) -> None:
        """A file past its own limit is never unpacked, and so costs only its own song."""
        self._files.spend(len(kinds))
        size = sum(entry.size for entry, kind in kinds.items() if entry.size <= LARGEST[kind])
        if self._unpacked + size > self._largest:
            raise BadSong(Flaw.UNPACKS_TOO_LARGE, f"{self._largest // limits.MB} MB")
        self._unpacked += size


def _charted(charts: list[Entry], shelf: Shelf) -> Iterator[Song | Reject]:
    """The charts in one folder that share their audio are one song."""
    folders = defaultdict(list)
    for chart in charts:
        folders[chart.folder].append(chart)
    for neighbours in folders.values():
        songs: dict[Entry | str, Song] = {}
        for chart in sorted(neighbours, key=lambda chart: chart.suffix == ".sm"):
            try:
                names = open_chart(chart.name, chart.read(limits.LARGEST_CHART_BYTES)).audio_names()
            except BadSong as bad:
                yield reject(chart.path, bad)
                continue
            for name in names:
                audio = shelf.audio_of(chart, name)
                song = songs.setdefault(audio or key(name or chart.path), Song(chart.path, audio))
                song.charts.setdefault(chart, []).append(name)
        yield from songs.values()


def _uncharted(
    sounds: list[Entry], used: set[Entry | None], charted: set[str], is_loose: bool
) -> list[Entry]:
    """The audio that is a song by itself, and not a hit sound or a preview beside a chart."""
    if not charted:
        return sounds
    stems = {key(splitext(entry.path)[0]) for entry in used if entry}
    spare = [entry for entry in sounds if key(splitext(entry.path)[0]) not in stems]
    if not is_loose:
        return [entry for entry in spare if not _is_under(entry.folder, charted)]
    spare = [entry for entry in spare if not is_effect(entry.name)]
    return spare if len(spare) <= MOST_STRAYS else [e for e in spare if e.size > limits.MB]


def _is_under(folder: str, folders: set[str]) -> bool:
    for _ in range(DEEPEST_EFFECT + 1):
        if folder in folders:
            return True
        folder = dirname(folder)
    return False
