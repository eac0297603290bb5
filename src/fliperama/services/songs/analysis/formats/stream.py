"""A file's audio as pieces to join, so that a long file is rewritten without a copy."""

import io
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from fliperama.contracts.charts import MAX_SONG_MS
from fliperama.contracts.song_faults import BadSong, SongFault

Piece = bytes | range
"""New bytes, or a part of the file."""


@dataclass(frozen=True)
class LeadIn:
    """How much silence each game plays before the first sample that a browser decodes.

    A chart's times count from the start of that silence.
    """

    stepmania_ms: float = 0
    osu_ms: float = 0


NO_LEAD_IN = LeadIn()


@dataclass(frozen=True)
class AudioStream:
    media_type: str
    pieces: Sequence[Piece]
    promised_frames: int = 0
    """The length in a header that the pieces no longer have."""
    has_floats: bool = False
    lead_in: LeadIn = NO_LEAD_IN


class SplicedReader(io.RawIOBase):
    """Reads pieces as one file."""

    def __init__(self, file: io.BufferedReader, pieces: Sequence[Piece]) -> None:
        self.file, self.pieces, self.position = file, pieces, 0
        self.starts = [0, *accumulate(map(len, pieces))]

    @property
    def share_read(self) -> float:
        return self.position / self.starts[-1]

    def tell(self) -> int:
        return self.position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = max(0, offset + (0, self.position, self.starts[-1])[whence])
        return self.position

    def readinto(self, buffer: Any) -> int:
        view, filled = memoryview(buffer), 0
        while filled < len(view) and self.position < self.starts[-1]:
            index = bisect_right(self.starts, self.position) - 1
            skip = self.position - self.starts[index]
            part = self.pieces[index][skip : skip + len(view) - filled]
            target = view[filled : filled + len(part)]
            if isinstance(part, range):
                self.file.seek(part.start)
                self.file.readinto(target)
            else:
                target[:] = part
            filled += len(part)
            self.position += len(part)
        return filled


def check_length(frames: int, rate: int) -> None:
    if frames * 1000 > MAX_SONG_MS * rate:
        raise BadSong(SongFault.AUDIO_TOO_LONG, str(MAX_SONG_MS // 60_000))
