"""A song's charts, whoever made them."""

from msgspec import Struct

LANES = 3
MAX_SONG_MS = 20 * 60 * 1000
MAX_NOTES = 20_000
"""In one chart, after folding. A double is two."""

Note = tuple[int, int]
"""Its time in ms from the start of the audio, and its lane."""
Span = tuple[int, int]


class NoteChart(Struct, frozen=True):
    """One chart of a song."""

    name: str
    notes: tuple[Note, ...]
    """Sorted, with at most two at a time."""
    author: str = ""
    """Empty for an automatic chart."""
    attacks: tuple[Span, ...] = ()
    """When each attack arrives, and until when it speeds the notes up."""
    dangers: tuple[Span, ...] = ()
