"""Finds a FLAC file's frames, and gives them a header with the true length."""

from mmap import mmap

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.formats.stream import AudioStream

MAX_BLOCKS = 1000
LAST_BLOCK = 0x80
LENGTH_BITS = 36
DEPTHS = (8, 16, 24)


def unwrap(data: mmap, start: int, frames: int) -> AudioStream:
    """With `frames` at 0, which means unknown, a decoder reads all that is really there."""
    first_frame = end_of_blocks(data, start + 4)
    info = data[start + 8 : start + 42]
    layout, promised = divmod(int.from_bytes(info[10:18]), 1 << LENGTH_BITS)
    if (depth := layout % 32 + 1) not in DEPTHS:
        raise BadSong(SongFault.AUDIO_FORMAT, f"FLAC ({depth} bits)")
    info = info[:10] + (layout << LENGTH_BITS | frames).to_bytes(8) + info[18:]
    head = b"fLaC" + bytes([LAST_BLOCK]) + len(info).to_bytes(3) + info
    end = len(data) - 128 if data[-128:-125] == b"TAG" else len(data)
    return AudioStream("audio/flac", [head, range(first_frame, end)], promised)


def end_of_blocks(data: mmap, at: int) -> int:
    for _ in range(MAX_BLOCKS):
        head = data[at : at + 4]
        at += 4 + int.from_bytes(head[1:])
        if at > len(data):
            raise BadSong(SongFault.CUT_OFF)
        if head[0] & LAST_BLOCK:
            return at
    raise BadSong(SongFault.AUDIO_DAMAGED)
