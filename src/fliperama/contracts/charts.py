"""A song's charts, whoever made them, and what can be wrong with the files that they come from."""

from enum import StrEnum

from msgspec import Struct

from fliperama.contracts.game import translatable

LANES = 3
LONGEST_SONG_MS = 20 * 60 * 1000
MOST_NOTES = 20_000
"""In one chart, after folding. A double is two."""

Note = tuple[int, int]
"""Its time in ms from the start of the audio, and its lane."""
Span = tuple[int, int]


class Sheet(Struct, frozen=True):
    """One chart of a song."""

    name: str
    notes: tuple[Note, ...]
    """Sorted, with at most two at a time."""
    author: str = ""
    """Empty for an automatic chart."""
    attacks: tuple[Span, ...] = ()
    """When each attack arrives, and until when it speeds the notes up."""
    dangers: tuple[Span, ...] = ()


class Omitted(StrEnum):
    MINES = "mines"
    LIFTS = "lifts"
    FAKES = "fakes"
    SPINNERS = "spinners"
    HOLDS = "holds"
    CHORDS = "chords"
    OTHER_MODE = "other_mode"
    BAD_CHART = "bad_chart"


class Omission(Struct, frozen=True):
    what: Omitted
    count: int
    detail: str = ""


OMISSIONS = {
    Omitted.MINES: translatable("Mines left out: %(count)s."),
    Omitted.LIFTS: translatable("Lifts left out: %(count)s."),
    Omitted.FAKES: translatable("Fake or skipped notes left out: %(count)s."),
    Omitted.SPINNERS: translatable("Spinners left out: %(count)s."),
    Omitted.HOLDS: translatable("Holds, rolls and sliders played as one tap: %(count)s."),
    Omitted.CHORDS: translatable("Chords of three or more played as a double: %(count)s."),
    Omitted.OTHER_MODE: translatable("Charts for %(detail)s left out: %(count)s."),
    Omitted.BAD_CHART: translatable("The chart %(detail)s could not be read, and was left out."),
}


class Doubt(StrEnum):
    """What the automatic charter is unsure of."""

    TEMPO = "tempo"
    BEAT = "beat"


DOUBTS = {
    Doubt.TEMPO: translatable(
        "The tempo is a guess. Listen to the clicks, and tap it in if wrong."
    ),
    Doubt.BEAT: translatable("The clicks may be on the off-beat. Listen, and tap along if so."),
}


class Flaw(StrEnum):
    UNSUPPORTED = "unsupported"
    CUT_OFF = "cut_off"
    # Of audio.
    SILENT = "silent"
    # Of charts and packs.
    NO_AUDIO = "no_audio"


FLAWS = {
    Flaw.UNSUPPORTED: translatable(
        "This kind of file is not supported. Use MP3, Ogg, Opus, FLAC, WAV, or a chart or its pack."
    ),
    Flaw.CUT_OFF: translatable("The file is cut off. Copy or download it again."),
    # Of audio.
    Flaw.SILENT: translatable("The audio is silent. Check that it is the right file."),
    # Of charts and packs.
    Flaw.NO_AUDIO: translatable("Its audio, %(detail)s, is missing. Add it with the chart."),
}


class BadSong(Exception):
    """A file that cannot become a song. `detail` is a name, a line or a limit, never a sentence."""

    def __init__(self, flaw: Flaw, detail: str = "") -> None:
        super().__init__(FLAWS[flaw] % {"detail": detail})
        self.flaw = flaw
        self.detail = detail
