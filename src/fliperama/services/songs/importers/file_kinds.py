"""Classifies an uploaded file as a chart, audio, an archive or something else."""

import re
from enum import Enum, auto

from fliperama.services.songs.analysis.signatures import DEMUXERS
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.archives import OTHER_SIGNATURES, UploadEntry
from fliperama.services.songs.importers.audio_index import AUDIO
from fliperama.services.songs.importers.text import decode


class FileKind(Enum):
    CHART = auto()
    AUDIO = auto()
    VIDEO = auto()
    """Its sound is a song, unless it is the background of a chart."""
    ARCHIVE = auto()
    FOREIGN_CHART = auto()
    UNSUPPORTED_MEDIA = auto()
    """Video or audio in a rare format. It is named, and never unpacked by itself."""
    OTHER = auto()


VIDEO = (".mp4", ".m4v", ".mov", ".3gp", ".webm", ".mkv", ".wmv")
RARE_VIDEO = (".avi", ".flv", ".mpg", ".mpeg", ".ogv")
RARE_AUDIO = (".ape", ".wv", ".caf", ".amr", ".mid", ".midi")
SUFFIXES = {
    **dict.fromkeys(VIDEO, FileKind.VIDEO),
    **dict.fromkeys((*RARE_VIDEO, *RARE_AUDIO), FileKind.UNSUPPORTED_MEDIA),
    **dict.fromkeys((".sm", ".ssc", ".osu"), FileKind.CHART),
    **dict.fromkeys(AUDIO, FileKind.AUDIO),
    **dict.fromkeys((".zip", ".smzip", ".osz", ".olz", ".rar", ".7z"), FileKind.ARCHIVE),
    **dict.fromkeys(
        (".dwi", ".ksf", ".bms", ".bme", ".bml", ".qua", ".tja"), FileKind.FOREIGN_CHART
    ),
}
MAX_BYTES = {
    FileKind.CHART: limits.MAX_CHART_BYTES,
    FileKind.AUDIO: limits.MAX_AUDIO_BYTES,
    FileKind.VIDEO: limits.MAX_AUDIO_BYTES,
    FileKind.ARCHIVE: limits.MAX_UPLOAD_BYTES,
    FileKind.FOREIGN_CHART: 0,
    FileKind.UNSUPPORTED_MEDIA: 0,
    FileKind.OTHER: 0,
}
"""The most that is ever unpacked of one file of each kind."""
AUDIO_START = re.compile(b"|".join((b"ID3", *DEMUXERS.values())), re.DOTALL)
CHART_START = re.compile(r"^\s*+(osu file format v|#(TITLE|VERSION):)", re.IGNORECASE)


def kind_of(entry: UploadEntry) -> FileKind:
    return FileKind.OTHER if entry.is_link else SUFFIXES.get(entry.suffix, FileKind.OTHER)


def sniff(entry: UploadEntry) -> FileKind:
    """A file that was dropped by itself may have lost its extension, or have a wrong one."""
    start = next(entry.chunks(), b"")[:1000]
    if start.startswith((b"PK\x03\x04", *OTHER_SIGNATURES)):
        return FileKind.ARCHIVE
    if AUDIO_START.match(start) and entry.suffix not in (*VIDEO, *RARE_VIDEO):
        return FileKind.AUDIO
    if entry.suffix not in SUFFIXES and CHART_START.match(decode(start)):
        return FileKind.CHART
    return kind_of(entry)
