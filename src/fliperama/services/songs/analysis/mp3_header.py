"""Reads the first, silent frame of many MP3s, which describes the others."""

import re
from dataclasses import dataclass

MAX_FRAME_BYTES = 1441
MPEG_1_MIN_RATE = 32_000
DECODER_DELAY = 529
"""Samples that a decoder drops on top of the delay in a LAME header."""
TAG = re.compile(rb"(Xing|Info)\0\0\0([\0-\x0f])|VBRI\0\x01")
GAPLESS_ENCODERS = re.compile(rb"LAME(?!3\.[5-8])|L3\.9|Lav[cf]")


@dataclass(frozen=True)
class Mp3Header:
    tag: bytes
    frames: int
    """How many follow, or 0 if it does not say."""
    delay: int = 0
    """The samples that the encoder says it added before the sound."""


def samples_per_frame(rate: int) -> int:
    return 1152 if rate >= MPEG_1_MIN_RATE else 576


def parse_header(frame: bytes) -> Mp3Header | None:
    if not (found := TAG.search(frame)):
        return None
    if not found[1]:
        return Mp3Header(b"VBRI", int.from_bytes(frame[found.start() + 14 : found.start() + 18]))
    flags, fields = found[2][0], frame[found.end() :]
    lame = fields[sum(size for bit, size in enumerate((4, 4, 100, 4)) if flags >> bit & 1) :]
    delay = int.from_bytes(lame[21:24]) >> 12 if GAPLESS_ENCODERS.match(lame) else 0
    return Mp3Header(found[1], int.from_bytes(fields[:4]) if flags & 1 else 0, delay)
