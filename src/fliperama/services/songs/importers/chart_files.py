"""Opens one StepMania or osu! chart file."""

from pathlib import PurePosixPath

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.importers import osu
from fliperama.services.songs.importers.limits import MAX_CHART_BYTES, MAX_LINES, check_size
from fliperama.services.songs.importers.stepmania import Simfile
from fliperama.services.songs.importers.text import clean, decode


def open_chart(name: str, data: bytes) -> Simfile | osu.Beatmap:
    """Parses only enough to name its audio, which is quick. The content decides the format."""
    check_size(len(data), MAX_CHART_BYTES)
    if not data:
        raise BadSong(SongFault.EMPTY_FILE)
    text = decode(data)
    if text.count("\n") > MAX_LINES:
        raise BadSong(SongFault.TOO_MANY_LINES, str(MAX_LINES))
    stem = clean(PurePosixPath(name.replace("\\", "/")).stem) or "?"
    is_osu = osu.HEADER.search(text, 0, 100) or "\n[HitObjects]" in text
    return osu.Beatmap(stem, text) if is_osu else Simfile(stem, text)
