"""What a chart file, or a folder of them, says about one song."""

from msgspec import Struct

from fliperama.contracts.charts import NoteChart
from fliperama.contracts.song_faults import ChartOmission
from fliperama.services.songs.importers.authored_notes import AuthoredNote


class ImportedSong(Struct, frozen=True):
    title: str
    artist: str
    audio_name: str
    """As the file gives it. It may be empty."""
    charts: tuple[NoteChart, ...]
    bpm: float
    """The tempo that lasts longest."""
    beats_ms: tuple[int, ...]
    """Up to the last note, for the click track."""
    preview_ms: int | None = None
    omissions: tuple[ChartOmission, ...] = ()
    subtitle: str = ""
    """It tells a remix from its original."""
    authored: tuple[tuple[AuthoredNote, ...], ...] = ()
    """For each chart, every note that its author wrote."""
