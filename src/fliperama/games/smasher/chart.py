"""A chart: everything that defines one play, besides its seed. Every replay holds a copy."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from fliperama.contracts.charts import LANES, WIDE_LANES, Note

MAX_LENGTH_MS = 45 * 60 * 1000
MAX_MOMENTS = 20_000
MAX_SPANS = 200
RUN_UP_MS, RUN_OUT_MS = 2_500, 1_135
"""The time before the first note, and after the last."""
LIVES = 6

Time = Annotated[int, Meta(ge=0, le=MAX_LENGTH_MS)]
Spans = Annotated[tuple[tuple[Time, Time], ...], Meta(max_length=MAX_SPANS)]
Lengths = tuple[
    tuple[Annotated[int, Meta(ge=0)], Annotated[int, Meta(ge=1, le=MAX_LENGTH_MS)]], ...
]
"""Indexes, each with a length in ms."""
Moment = tuple[Time, Annotated[int, Meta(ge=1, le=2)]]
"""A time, and how many notes fall at it. Their lanes are picked from the match's seed."""


class Presentation(Struct, frozen=True, rename="camel"):
    """The song, boss and tempo data that the browser needs, and that the rules ignore."""

    title: str
    audio: str
    from_ms: int
    """Where in the audio the play begins. Below 0, it begins with silence."""
    rate_percent: int
    beat_us: int
    first_beat_ms: int
    boss: int
    boss_name: str
    travel_ms: int
    """How long a note is in view."""
    lessons: tuple[tuple[int, str], ...] = ()
    beats_ms: tuple[int, ...] = ()
    """The time of each beat, for songs whose tempo changes.

    After the last one, `beat_us` applies.
    """
    is_hidden: bool = False
    """Whether notes fade out before they reach the line."""
    loop_ms: int = 0
    """If not 0, the audio starts over each time that this much has been played."""
    phases_ms: tuple[int, ...] = ()
    """When each of the boss's phases after the first begins."""
    tricks: tuple[tuple[int, int, str], ...] = ()
    """The start, end and name of each of the boss's own attacks. `tactics.py` has them."""
    feints_ms: tuple[int, ...] = ()
    """Spikes that are no attack, so that Defence against one is a stray press."""


class Chart(Struct, frozen=True, rename="camel"):
    """The notes and attacks of one play.

    Times count from the start of the play, at the speed that it is played.
    """

    length_ms: Time
    moments: Annotated[tuple[Moment, ...], Meta(max_length=MAX_MOMENTS)]
    """When notes fall, and how many at once."""
    attacks: Spans
    """When each attack arrives, and until when it speeds the notes up."""
    dangers: Spans
    """The start and end of each danger zone, in which hits do double damage."""
    health_percent: Annotated[int, Meta(ge=0, le=100)]
    """The boss's health, as a share of a perfect play's damage.

    At 0 the boss cannot be defeated.
    """
    no_fail: bool
    items: Annotated[int, Meta(ge=0, le=3)]
    """How many of the items the player has."""
    show: Presentation
    notes: Annotated[tuple[Note, ...], Meta(max_length=MAX_MOMENTS)] = ()
    """Notes with fixed lanes. A chart has either these or `moments`."""
    lanes: Annotated[int, Meta(ge=LANES, le=WIDE_LANES)] = LANES
    lives: Annotated[int, Meta(ge=1, le=LIVES)] = LIVES
    holds: Annotated[Lengths, Meta(max_length=MAX_MOMENTS)] = ()
    """The notes that must be held, by their index among all notes."""
    guards: Annotated[Lengths, Meta(max_length=MAX_SPANS)] = ()
    """The attacks against which Defence must be held, by their index."""

    def __post_init__(self) -> None:
        for timed in (self.moments, self.attacks, self.holds, self.guards):
            if any(a[0] >= b[0] for a, b in pairwise(timed)):
                raise ValueError("times must rise")
        if any(a >= b for a, b in pairwise(self.notes)):
            raise ValueError("notes must be in order")
        if not all(
            0 <= note.ms <= MAX_LENGTH_MS and 0 <= note.lane < self.lanes for note in self.notes
        ):
            raise ValueError("a note's time or lane is out of range")

    def with_notes(self, notes: Sequence[Note], lanes: int = 0) -> "Chart":
        """The chart with its notes on these lanes. Each keeps its hold as they are put in order."""
        lengths_ms = dict(self.holds)
        placed = sorted((note, lengths_ms.get(n, 0)) for n, note in enumerate(notes))
        holds = tuple((n, length_ms) for n, (_, length_ms) in enumerate(placed) if length_ms)
        ordered = tuple(note for note, _ in placed)
        return replace(self, moments=(), notes=ordered, holds=holds, lanes=lanes or self.lanes)

    def as_material(self) -> object:
        """The chart as plain JSON values, so that storing a setup does not change it."""
        return msgspec.json.decode(msgspec.json.encode(self))
