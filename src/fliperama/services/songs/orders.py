"""What passes between the service and its worker process: one order in, and lines of JSON out."""

from msgspec import Struct

from fliperama.contracts.flaws import Doubt, Flaw, Omission, UnusedFiles
from fliperama.contracts.songs import Tuning
from fliperama.services.songs.editions import Label


class Order(Struct, frozen=True):
    files: list[tuple[str, str]]
    """The name that each came with, and its path."""
    scratch: str
    done: int
    """So many songs were dealt with by an earlier process."""
    tuning: Tuning
    wants_mp3: bool = False
    """Whether the one file is to be copied as an MP3, and not charted."""


class Word(Struct, frozen=True, tag=True):
    pass


class Busy(Word, frozen=True):
    name: str
    """The song in hand, if any."""
    percent: int
    """Of the whole order."""


class Made(Word, frozen=True):
    name: str
    title: str
    artist: str
    media_type: str
    length_ms: int
    folder: str = ""
    """Holds the files `audio`, `peaks` and `edition`."""
    preview_ms: int = 0
    bpm: float = 0
    labels: tuple[Label, ...] = ()
    is_imported: bool = False
    is_steady: bool = True
    doubts: tuple[Doubt, ...] = ()
    omissions: tuple[Omission, ...] = ()


class Transcoded(Word, frozen=True):
    path: str


class Failed(Word, frozen=True):
    name: str
    flaw: Flaw
    detail: str = ""


class Finished(Word, frozen=True):
    unused: UnusedFiles
