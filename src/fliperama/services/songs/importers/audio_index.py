"""Finds the audio that a chart names, among the files that came with it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from posixpath import basename, splitext

from fliperama.services.songs.importers.archives import CODE_PAGES, UploadEntry, normalise_path

AUDIO = {
    *(".mp3", ".mp2", ".ogg", ".oga", ".opus", ".flac", ".wav", ".aif", ".aiff", ".aifc"),
    *(".m4a", ".m4b", ".aac", ".wma", ".mka", ".weba"),
}
EFFECT = re.compile(
    r"^(normal|soft|drum|taiko|nightcore|spinner)-|^(applause|combobreak|failsound|sectionpass"
    r"|sectionfail)\.|(^|[-_ .(])(preview|sample)\)?\.\w+$",
    re.IGNORECASE,
)


def key(path: str) -> str:
    return unicodedata.normalize("NFKC", path).casefold()


def is_effect(path: str) -> bool:
    """A hit sound or a preview, going by its name."""
    return bool(EFFECT.search(basename(path)))


class AudioIndex:
    """Looks files up by exact path, then ignoring case, then ignoring the extension."""

    def __init__(self, entries: Iterable[UploadEntry]) -> None:
        self._exact: dict[str, UploadEntry] = {}
        self._paths: dict[str, UploadEntry] = {}
        self._stems: dict[str, UploadEntry] = {}
        self._music: defaultdict[str, list[UploadEntry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: entry.suffix not in AUDIO):
            self._exact.setdefault(entry.path, entry)
            # The chart's encoding and the archive's are detected apart, and may disagree.
            pages = CODE_PAGES if entry.raw_path else ()
            names = (basename(entry.raw_path.decode(page, "replace")) for page in pages)
            for path in (entry.path, *(normalise_path(f"{entry.folder}/{n}") for n in names)):
                self._paths.setdefault(key(path), entry)
                if entry.suffix in AUDIO:
                    self._stems.setdefault(splitext(key(path))[0], entry)
            if entry.suffix in AUDIO and not is_effect(entry.name):
                self._music[entry.folder].append(entry)

    def audio_of(self, chart: UploadEntry, name: str) -> UploadEntry | None:
        name = name.strip('"')
        paths = [
            normalise_path(f"{chart.folder}/{path}")
            for path in (name, basename(normalise_path(name)))
            if name
        ]
        for path in paths:
            if found := self._exact.get(path) or self._paths.get(key(path)):
                return found
        for path in (*paths, chart.path):
            if found := self._stems.get(key(splitext(path)[0])):
                return found
        # A name that was decoded wrongly matches nothing, so it is treated as no name.
        return None if name and name.isascii() else self.only_music(chart.folder)

    def only_music(self, folder: str) -> UploadEntry | None:
        music = self._music[folder]
        return music[0] if len(music) == 1 else None
