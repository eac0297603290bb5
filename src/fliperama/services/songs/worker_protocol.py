"""What passes between the service and its worker process: one order in, and lines of JSON out."""

from msgspec import Struct

from fliperama.contracts.song_faults import ChartOmission, SongFault, SongWarning, UnusedFiles
from fliperama.contracts.songs import TimingCorrection
from fliperama.services.songs.chart_sets import ChartSummary


class WorkerTask(Struct, frozen=True):
    files: list[tuple[str, str]]
    """The name that each came with, and its path."""
    scratch: str
    done: int
    """So many songs were dealt with by an earlier process."""
    tuning: TimingCorrection
    wants_mp3: bool = False
    """Whether the one file is to be copied as an MP3, and not charted."""


class WorkerMessage(Struct, frozen=True, tag=True):
    pass


class TaskProgress(WorkerMessage, frozen=True):
    name: str
    """The song in hand, if any."""
    percent: int
    """Of the whole order."""


class SongReady(WorkerMessage, frozen=True):
    name: str
    title: str
    artist: str
    media_type: str
    length_ms: int
    folder: str = ""
    """Holds the files `audio`, `peaks` and `edition`."""
    preview_ms: int = 0
    bpm: float = 0
    labels: tuple[ChartSummary, ...] = ()
    is_imported: bool = False
    is_steady: bool = True
    doubts: tuple[SongWarning, ...] = ()
    omissions: tuple[ChartOmission, ...] = ()


class Mp3Ready(WorkerMessage, frozen=True):
    path: str


class SongFailed(WorkerMessage, frozen=True):
    name: str
    flaw: SongFault
    detail: str = ""


class TaskFinished(WorkerMessage, frozen=True):
    unused: UnusedFiles
