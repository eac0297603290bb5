"""Finds a WAV file's samples, and gives them the plainest header."""

import struct
from mmap import mmap

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.formats import mp3
from fliperama.services.songs.analysis.formats.stream import AudioStream, check_length

FORMAT = struct.Struct("<HHIIHH")
PCM, FLOAT, A_LAW, MU_LAW, MP3, EXTENSIBLE = 1, 3, 6, 7, 0x55, 0xFFFE
WIDTHS = {PCM: (1, 2, 3, 4), FLOAT: (4,), A_LAW: (1,), MU_LAW: (1,)}
"""The bytes to a sample that browsers decode."""
NAMES = {FLOAT: "float64", 2: "ADPCM", 0x11: "IMA ADPCM", 0x31: "GSM", 0x50: "MP2"}
MAX_CHUNKS = 1000
UNKNOWN_SIZE = 0x7FFF_0000
"""A recorder that cannot go back to write the size leaves at least this, or 0."""
SLACK = 1024
"""Some programs count the header as samples."""


def unwrap(data: mmap, start: int) -> AudioStream:
    layout, at, size = chunks(data, start + 12)
    codec, channels, rate, _, frame_size, _ = FORMAT.unpack_from(layout)
    if codec == EXTENSIBLE:
        codec = int.from_bytes(layout[24:26], "little")
    if codec == MP3:
        return mp3.unwrap(data, at)
    if not (channels and rate and frame_size):
        raise BadSong(SongFault.AUDIO_DAMAGED)
    width = frame_size // channels
    if width not in WIDTHS.get(codec, ()):
        raise BadSong(SongFault.AUDIO_FORMAT, f"WAV ({NAMES.get(codec, hex(codec))})")
    present = len(data) - at
    if present + SLACK < size < UNKNOWN_SIZE:
        raise BadSong(SongFault.CUT_OFF)
    frames = min(size or present, present) // frame_size
    check_length(frames, rate)
    size = frames * frame_size
    if max(size + 36, rate * frame_size) >= 1 << 32:
        raise BadSong(SongFault.AUDIO_DAMAGED)
    head = struct.pack("<4sI8sI", b"RIFF", size + 36, b"WAVEfmt ", FORMAT.size)
    head += FORMAT.pack(codec, channels, rate, rate * frame_size, frame_size, 8 * width)
    head += struct.pack("<4sI", b"data", size)
    return AudioStream("audio/wav", [head, range(at, at + size)], has_floats=codec == FLOAT)


def chunks(data: mmap, at: int) -> tuple[bytes, int, int]:
    """The format's chunk, and the start and stated size of the samples."""
    layout = b""
    for _ in range(MAX_CHUNKS):
        if at + 8 > len(data):
            raise BadSong(SongFault.CUT_OFF)
        name, size = struct.unpack_from("<4sI", data, at)
        at += 8
        if name == b"fmt ":
            layout = data[at : at + min(size, 40)]
        elif name == b"data" and len(layout) >= FORMAT.size:
            return layout, at, size
        at += size + size % 2
    raise BadSong(SongFault.AUDIO_DAMAGED)
