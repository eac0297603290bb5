"""What a chart file, or a folder of them, says about one song."""

from msgspec import Struct

from fliperama.contracts.charts import Sheet
from fliperama.contracts.flaws import Omission


class Score(Struct, frozen=True):
    title: str
    artist: str
    audio_name: str
    """As the file gives it. It may be empty."""
    sheets: tuple[Sheet, ...]
    bpm: float
    """The tempo that lasts longest."""
    beats_ms: tuple[int, ...]
    """Up to the last note, for the click track."""
    preview_ms: int | None = None
    omissions: tuple[Omission, ...] = ()
    subtitle: str = ""
    """It tells a remix from its original."""
