"""How much a chart, a song and an upload may hold."""

from dataclasses import dataclass

from fliperama.contracts.song_faults import BadSong, SongFault

MB = 2**20

MAX_UPLOAD_BYTES = 4096 * MB
MAX_UNPACKED_BYTES = 8192 * MB
MAX_AUDIO_BYTES = 256 * MB
MAX_CHART_BYTES = 16 * MB
MAX_DIRECTORY_BYTES = 8 * MB
"""A zip's list of its files."""
MAX_GROWTH = 20
"""How many times its size an upload may unpack to, beyond `MAX_AUDIO_BYTES`."""
MAX_FILES = 50_000
MAX_SONGS = 1_000
MAX_UNUSED_NAMES = 5_000
MAX_ARCHIVE_DEPTH = 2
"""A pack may hold archives. Those may not."""

MAX_CHARTS = 100
MAX_SONG_NOTES = 200_000
"""In all of a song's charts, before folding, with mines and the like."""
MAX_LINES = 1_000_000
MAX_TAGS = 20_000
MAX_MEASURES = 20_000
MAX_TIMING_CHANGES = 200_000
MAX_BEATS = 20_000
EARLIEST_NOTE_MS = -30_000

MAX_TITLE_LENGTH = 200
MAX_NAME_LENGTH = 80


@dataclass
class Budget:
    """A limit that several charts or files use up together."""

    maximum: int
    fault: SongFault
    spent: int = 0

    def spend(self, amount: int = 1) -> None:
        self.spent += amount
        if self.spent > self.maximum:
            raise BadSong(self.fault, str(self.maximum))


def max_unpacked_bytes(upload_bytes: int) -> int:
    return min(MAX_UNPACKED_BYTES, MAX_AUDIO_BYTES + MAX_GROWTH * upload_bytes)


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise BadSong(SongFault.FILE_TOO_LARGE, f"{max_bytes // MB} MB")
