"""What passes between the service and its worker process: one task in, and lines of JSON out."""

from msgspec import Struct

from fliperama.contracts.song_faults import ChartOmission, SongFault, SongWarning, UnusedFiles
from fliperama.contracts.songs import TimingCorrection
from fliperama.services.songs.chart_sets import ChartSummary


class WorkerTask(Struct, frozen=True):
    files: list[tuple[str, str]]
    """Each file's uploaded name, and its path on disk."""
    scratch: str
    done: int
    """How many songs an earlier worker has already dealt with."""
    correction: TimingCorrection
    wants_mp3: bool = False
    """Whether the one file is to be copied as an MP3, and not charted."""


class WorkerMessage(Struct, frozen=True, tag=True):
    pass


class TaskProgress(WorkerMessage, frozen=True):
    name: str
    """The song being worked on, if any."""
    percent: int
    """Of the whole task, not of this song."""


class SongReady(WorkerMessage, frozen=True):
    name: str
    title: str
    artist: str
    media_type: str
    length_ms: int
    folder: str = ""
    """Holds the files `audio`, `peaks` and `chart_set`."""
    preview_ms: int = 0
    bpm: float = 0
    summaries: tuple[ChartSummary, ...] = ()
    is_imported: bool = False
    is_steady: bool = True
    warnings: tuple[SongWarning, ...] = ()
    omissions: tuple[ChartOmission, ...] = ()


class Mp3Ready(WorkerMessage, frozen=True):
    path: str


class SongFailed(WorkerMessage, frozen=True):
    name: str
    fault: SongFault
    detail: str = ""


class TaskFinished(WorkerMessage, frozen=True):
    unused: UnusedFiles
