"""Finds an MP3's frames, and gives them a header that says where the sound starts.

Without a full Xing/LAME header, each decoder has its own idea of the start and of the length.
"""

import re
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice, pairwise
from mmap import mmap

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.formats.stream import (
    AudioStream,
    LeadIn,
    Piece,
    check_length,
)

MPEG_1_KBPS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
MPEG_2_KBPS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
SYNC = re.compile(rb"\xff(?=[\xe2\xe3\xf2\xf3\xfa\xfb])")
DECODER_DELAY = 529
"""Samples that a decoder drops on top of the delay in a LAME header."""
MAX_JUNK = 1 << 20
MAX_FALSE_SYNCS = 50_000
MIN_FRAME_RUN = 3
MAX_MP3_FRAME_BYTES = 1441
MAX_PAIRS = 288
RESERVED_WINDOW = 0b100
GAPLESS_ENCODERS = re.compile(rb"LAME(?!3\.[5-8])|L3\.9|Lav[cf]")


@dataclass(frozen=True)
class FrameHeader:
    raw: bytes
    size: int
    rate: int
    is_mono: bool

    @property
    def is_mpeg_1(self) -> bool:
        return self.rate >= 32_000

    @property
    def samples(self) -> int:
        return 1152 if self.is_mpeg_1 else 576

    @property
    def side_size(self) -> int:
        return ((17, 9), (32, 17))[self.is_mpeg_1][self.is_mono]


Frame = tuple[int, FrameHeader]


@dataclass(frozen=True)
class XingHeader:
    """The first, silent frame of many MP3s, which describes the others."""

    tag: bytes
    frames: int = 0
    gaps: tuple[int, int] | None = None
    """The samples that the encoder added before and after the sound."""


def unwrap(data: mmap, start: int) -> AudioStream:
    frames = list(walk(data, start))
    if not frames:
        header = parse(data[start : start + 4])
        is_stub = header and len(data) - start < MIN_FRAME_RUN * MAX_MP3_FRAME_BYTES
        raise BadSong(SongFault.CUT_OFF if is_stub else SongFault.UNSUPPORTED)
    at, first = frames[0]
    xing_header = parse_xing(data[at : at + first.size])
    if xing_header:
        del frames[0]
        # An editor that shortens a song may leave the old count, but then the closing tag is there.
        if len(frames) < 0.99 * xing_header.frames - 2 and data[-128:-125] != b"TAG":
            has_gaps = any(a + header.size < b for (a, header), (b, _) in pairwise(frames))
            raise BadSong(SongFault.AUDIO_DAMAGED if has_gaps else SongFault.CUT_OFF)
    frames = without_strays(frames)
    blank = blank_like(frames[0][1])
    pieces = [muted_if_broken(data, at, header) for at, header in frames]
    if xing_header and xing_header.gaps:
        delay, padding = xing_header.gaps
    else:
        # Charts for such a file count from its very first sample. A header cannot say "drop
        # nothing", so it is given one silent frame to drop.
        pieces.insert(0, blank.raw.ljust(blank.size, b"\0"))
        delay, padding = blank.samples - DECODER_DELAY, DECODER_DELAY
    pieces.insert(0, lame_frame(blank, pieces, delay, padding))
    return AudioStream(
        "audio/mpeg", pieces, lead_in=lead_in(xing_header, first) if xing_header else LeadIn()
    )


def lead_in(xing_header: XingHeader, header: FrameHeader) -> LeadIn:
    """StepMania trims nothing, and plays any header but "Xing" as a frame of silence.

    osu! trims as browsers do, except that it trims nothing where the stated delay is 0.
    """
    delay = xing_header.gaps[0] if xing_header.gaps else 0
    trimmed = delay + DECODER_DELAY if xing_header.gaps else 0
    silent_frame = 0 if xing_header.tag == b"Xing" else header.samples
    sample_ms = 1000 / header.rate
    return LeadIn((trimmed + silent_frame) * sample_ms, 0 if delay else trimmed * sample_ms)


@lru_cache(maxsize=1024)
def parse(raw: bytes) -> FrameHeader | None:
    if len(raw) < 4 or not SYNC.match(raw):
        return None
    divisor = {3: 1, 2: 2, 0: 4}[raw[1] >> 3 & 3]
    rate = (44_100, 48_000, 32_000, 0)[raw[2] >> 2 & 3] // divisor
    kbps = (MPEG_1_KBPS if divisor == 1 else MPEG_2_KBPS)[raw[2] >> 4]
    if not rate or not kbps:
        return None
    size = (144_000 if divisor == 1 else 72_000) * kbps // rate + (raw[2] >> 1 & 1)
    return FrameHeader(raw, size, rate, raw[3] >> 6 == 3)


def run_from(data: mmap, at: int) -> Iterator[Frame]:
    while (header := parse(data[at : at + 4])) and at + header.size <= len(data):
        yield at, header
        at += header.size


def walk(data: mmap, at: int) -> Iterator[Frame]:
    """Yields the frames, skipping junk. A run of several frames is unlikely to be chance."""
    samples, end = 0, at
    for _ in range(MAX_FALSE_SYNCS):
        if not (sync := SYNC.search(data, at, end + MAX_JUNK)):
            return
        at = sync.end()
        if len(list(islice(run_from(data, sync.start()), MIN_FRAME_RUN))) < MIN_FRAME_RUN:
            continue
        for start, header in run_from(data, sync.start()):
            # Allow a second extra here. The decoded length, without padding, is checked later.
            check_length(samples - header.rate, header.rate)
            samples += header.samples
            at = end = start + header.size
            yield start, header
    raise BadSong(SongFault.AUDIO_DAMAGED if samples else SongFault.UNSUPPORTED)


def without_strays(frames: list[Frame]) -> list[Frame]:
    """Drops the few frames with another rate or other channels, at which browsers give up."""
    ((usual, count),) = Counter((each.rate, each.is_mono) for _, each in frames).most_common(1)
    if len(frames) - count > MIN_FRAME_RUN:
        raise BadSong(SongFault.AUDIO_JOINED)
    return [(at, header) for at, header in frames if (header.rate, header.is_mono) == usual]


def muted_if_broken(data: mmap, at: int, header: FrameHeader) -> Piece:
    """Impossible side information makes Chromium drop the frame, and Firefox the song."""
    start = at + (4 if header.raw[1] & 1 else 6)
    end = start + header.side_size
    side = int.from_bytes(data[start:end])
    granules, bits, window_at = (2, 59, 23) if header.is_mpeg_1 else (1, 63, 22)
    for _ in range(granules * (1 if header.is_mono else 2)):
        pairs, window = side >> bits - 21 & 0x1FF, side >> window_at & 7
        if pairs > MAX_PAIRS or window == RESERVED_WINDOW:
            return data[at:start] + bytes(header.side_size) + data[end : at + header.size]
        side >>= bits
    return range(at, at + header.size)


def parse_xing(frame: bytes) -> XingHeader | None:
    if frame[36:40] == b"VBRI":
        return XingHeader(b"VBRI", int.from_bytes(frame[50:54]))
    if not (found := re.search(rb"(Xing|Info)\0\0\0([\0-\x0f])", frame[:46])):
        return None
    tag, flags, fields = found[1], found[2][0], frame[found.end() :]
    count = int.from_bytes(fields[:4]) if flags & 1 else 0
    lame = fields[sum(size for bit, size in enumerate((4, 4, 100, 4)) if flags >> bit & 1) :]
    if not GAPLESS_ENCODERS.match(lame):
        return XingHeader(tag, count)
    return XingHeader(tag, count, divmod(int.from_bytes(lame[21:24]), 1 << 12))


def blank_like(header: FrameHeader) -> FrameHeader:
    """The header of a large frame with no checksum, in the same format."""
    _, version, rate, mode = header.raw
    bitrate = 0xE0 if header.is_mpeg_1 else 0x80
    blank = parse(bytes([0xFF, version | 1, bitrate | rate & 0x0C, mode]))
    assert blank
    return blank


def lame_frame(header: FrameHeader, frames: list[Piece], delay: int, padding: int) -> bytes:
    *starts, size = accumulate(map(len, frames), initial=header.size)
    contents = bytes(256 * starts[percent * len(starts) // 100] // size for percent in range(100))
    xing = struct.pack(">4sIII100s4x", b"Xing", 0x0F, len(frames), size, contents)
    lame = struct.pack(">9s12x3s4xI2x", b"LAME3.100", (delay << 12 | padding).to_bytes(3), size)
    frame = header.raw + bytes(header.side_size) + xing + lame
    return (frame + crc_16(frame).to_bytes(2)).ljust(header.size, b"\0")


def crc_16(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0xA001 if crc & 1 else 0)
    return crc
