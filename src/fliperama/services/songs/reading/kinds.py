"""Tells what a file is for."""

import re
from enum import Enum, auto

from fliperama.services.songs.reading import limits
from fliperama.services.songs.reading.archives import OTHER_MARKS, Entry
from fliperama.services.songs.reading.shelf import AUDIO
from fliperama.services.songs.reading.text import decode


class Kind(Enum):
    CHART = auto()
    AUDIO = auto()
    ARCHIVE = auto()
    FOREIGN_CHART = auto()
    UNSUPPORTED_MEDIA = auto()
    """A video, or audio in a rare format. It is named, and never unpacked by itself."""
    OTHER = auto()


VIDEO = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".flv", ".wmv", ".mpg", ".mpeg", ".ogv")
RARE_AUDIO = (".m4b", ".mka", ".weba", ".mp2", ".ape", ".wv", ".caf", ".amr", ".mid", ".midi")
SUFFIXES = {
    **dict.fromkeys((*VIDEO, *RARE_AUDIO), Kind.UNSUPPORTED_MEDIA),
    **dict.fromkeys((".sm", ".ssc", ".osu"), Kind.CHART),
    **dict.fromkeys(AUDIO, Kind.AUDIO),
    **dict.fromkeys((".zip", ".smzip", ".osz", ".olz", ".rar", ".7z"), Kind.ARCHIVE),
    **dict.fromkeys((".dwi", ".ksf", ".bms", ".bme", ".bml", ".qua", ".tja"), Kind.FOREIGN_CHART),
}
LARGEST = {
    Kind.CHART: limits.LARGEST_CHART_BYTES,
    Kind.AUDIO: limits.LARGEST_AUDIO_BYTES,
    Kind.ARCHIVE: limits.LARGEST_UPLOAD_BYTES,
    Kind.FOREIGN_CHART: 0,
    Kind.UNSUPPORTED_MEDIA: 0,
    Kind.OTHER: 0,
}
"""The most that is ever unpacked of one."""
AUDIO_START = re.compile(rb"ID3|OggS|fLaC|RIFF....WAVE|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]", re.DOTALL)
CHART_START = re.compile(r"^\s*+(osu file format v|#(TITLE|VERSION):)", re.IGNORECASE)


def kind_of(entry: Entry) -> Kind:
    return Kind.OTHER if entry.is_link else SUFFIXES.get(entry.suffix, Kind.OTHER)


def sniff(entry: Entry) -> Kind:
    """A file that was dropped by itself may have lost its extension, or have a wrong one."""
    start = next(entry.chunks(), b"")[:1000]
    if start.startswith((b"PK\x03\x04", *OTHER_MARKS)):
        return Kind.ARCHIVE
    if AUDIO_START.match(start):
        return Kind.AUDIO
    if entry.suffix not in SUFFIXES and CHART_START.match(decode(start)):
        return Kind.CHART
    return kind_of(entry)
