"""Tells an audio file's format by its content."""

import io
import os
import re
from mmap import ACCESS_READ, mmap
from pathlib import Path

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.formats import flac, mp3, ogg, wav
from fliperama.services.songs.analysis.formats.stream import NO_LEAD_IN, AudioStream, LeadIn

MAX_TAGS = 16
OTHER_FORMATS = {
    "M4A/AAC": rb"....ftyp",
    "AAC": rb"\xff[\xf0\xf1\xf8\xf9]|ADIF",
    "MP2": rb"\xff[\xf4\xf5\xfc\xfd]",
    "WMA": rb"\x30\x26\xb2\x75",
    "MIDI": rb"MThd|RIFF....RMID",
    "AIFF": rb"FORM....AIF",
    "WebM/Matroska": rb"\x1a\x45\xdf\xa3",
    "AVI": rb"RIFF....AVI ",
    "FLV": rb"FLV\x01",
    "MPEG": rb"\0\0\x01\xba",
    "CAF": rb"caff",
    "AU": rb"\.snd",
    "AMR": rb"#!AMR",
    "APE": rb"MAC ",
    "WavPack": rb"wvpk",
    "Wave64": rb"riff\x2e\x91",
    "XM": rb"Extended Module",
    "ZIP": rb"PK\x03\x04",
    "RAR": rb"Rar!",
    "7z": rb"7z\xbc\xaf",
}


def unwrap(file: io.BufferedReader, frames: int = 0) -> AudioStream:
    """`frames` is the true length, once decoding has told it."""
    if not os.fstat(file.fileno()).st_size:
        raise BadSong(SongFault.EMPTY_FILE)
    with mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        start = end_of_tags(data)
        head = data[start : start + 16]
        if head.startswith(b"OggS\0"):
            return ogg.unwrap(data, start)
        if head.startswith(b"fLaC"):
            return flac.unwrap(data, start, frames)
        if head.startswith((b"RIFF", b"RF64")) and head[8:12] == b"WAVE":
            return wav.unwrap(data, start)
        for name, signature in OTHER_FORMATS.items():
            if re.match(signature, head, re.DOTALL):
                raise BadSong(SongFault.AUDIO_FORMAT, name)
        return mp3.unwrap(data, start)


def lead_in_of(path: Path) -> LeadIn:
    """A file that cannot be read has none. Decoding it will say what is wrong."""
    try:
        with path.open("rb") as file:
            return unwrap(file).lead_in
    except BadSong:
        return NO_LEAD_IN


def end_of_tags(data: mmap) -> int:
    """Taggers put ID3v2 in front of any format."""
    at = 0
    for _ in range(MAX_TAGS):
        if not (size := id3_size(data[at : at + 10])):
            break
        at += size
    if at >= len(data):
        raise BadSong(SongFault.CUT_OFF)
    return at


def id3_size(head: bytes) -> int:
    if len(head) < 10 or not head.startswith(b"ID3"):
        return 0
    has_footer = head[5] & 0x10
    size = sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10])))
    return size + (20 if has_footer else 10)
