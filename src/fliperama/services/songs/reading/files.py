"""Opens one chart file, of either game."""

from pathlib import PurePosixPath

from fliperama.contracts.flaws import BadSong, Flaw
from fliperama.services.songs.reading import osu
from fliperama.services.songs.reading.limits import LARGEST_CHART_BYTES, MOST_LINES, check_size
from fliperama.services.songs.reading.stepmania import Simfile
from fliperama.services.songs.reading.text import clean, decode


def open_chart(name: str, data: bytes) -> Simfile | osu.Beatmap:
    """Reads as far as the name of its audio, which is quick. What it holds tells its format."""
    check_size(len(data), LARGEST_CHART_BYTES)
    if not data:
        raise BadSong(Flaw.EMPTY_FILE)
    text = decode(data)
    if text.count("\n") > MOST_LINES:
        raise BadSong(Flaw.TOO_MANY_LINES, str(MOST_LINES))
    stem = clean(PurePosixPath(name.replace("\\", "/")).stem) or "?"
    is_osu = osu.HEADER.search(text, 0, 100) or "\n[HitObjects]" in text
    return osu.Beatmap(stem, text) if is_osu else Simfile(stem, text)
