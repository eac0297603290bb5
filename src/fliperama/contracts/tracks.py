"""A chart from the library of songs, as the rest of the arcade carries it and a game plays it."""

from msgspec import Struct

FIRST_TRACK = 1_000
"""An option that takes tracks has its own choices below this."""


class Track(Struct, frozen=True):
    """One version of one chart. Only its title ever changes."""

    id: int
    song_id: int
    title: str
    name: str
    """Empty for an automatic chart, which goes by its level."""
    author: str
    level: int
    """From 0, easy, to 2, hard."""
    audio: str
    """The hash of the audio."""
    edition: str
    """The hash of the `Edition` that holds its notes."""
    sheet: int
    """Which of that edition's sheets it is."""
    offset_ms: int = 0
    """How much later than in that edition everything falls."""


class Pattern(Struct, frozen=True):
    """What is played on a track. Times are in ms from the start of the audio."""

    notes: tuple[tuple[int, int], ...]
    attacks: tuple[tuple[int, int], ...]
    dangers: tuple[tuple[int, int], ...]
    beats_ms: tuple[int, ...]


def audio_path(digest: str) -> str:
    return f"/songs/audio/{digest}/"
