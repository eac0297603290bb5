"""How much a chart, a song and an upload may hold."""

from dataclasses import dataclass

from fliperama.contracts.flaws import BadSong, Flaw

MB = 2**20

LARGEST_UPLOAD_BYTES = 4096 * MB
LARGEST_UNPACKED_BYTES = 8192 * MB
LARGEST_AUDIO_BYTES = 256 * MB
LARGEST_CHART_BYTES = 16 * MB
LARGEST_DIRECTORY_BYTES = 8 * MB
"""A zip's list of its files."""
MOST_GROWTH = 20
"""How many times its size an upload may unpack to, beyond `LARGEST_AUDIO_BYTES`."""
MOST_FILES = 50_000
MOST_SONGS = 1_000
MAX_UNUSED_NAMES = 5_000
DEEPEST_ARCHIVE = 2
"""A pack may hold archives. Those may not."""

MOST_CHARTS = 100
MOST_SONG_NOTES = 200_000
"""In all of a song's charts, before folding, with mines and the like."""
MOST_LINES = 1_000_000
MOST_TAGS = 20_000
MOST_MEASURES = 20_000
MOST_TIMING_CHANGES = 200_000
MOST_BEATS = 20_000
EARLIEST_NOTE_MS = -30_000

LONGEST_TITLE = 200
LONGEST_NAME = 80


@dataclass
class Allowance:
    """A limit that several charts or files use up together."""

    most: int
    flaw: Flaw
    spent: int = 0

    def spend(self, amount: int = 1) -> None:
        self.spent += amount
        if self.spent > self.most:
            raise BadSong(self.flaw, str(self.most))


def largest_unpacked(upload_bytes: int) -> int:
    return min(LARGEST_UNPACKED_BYTES, LARGEST_AUDIO_BYTES + MOST_GROWTH * upload_bytes)


def check_size(size: int, largest: int) -> None:
    if size > largest:
        raise BadSong(Flaw.FILE_TOO_LARGE, f"{largest // MB} MB")
