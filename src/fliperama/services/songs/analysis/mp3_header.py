"""Reads the first, silent frame of many MP3s, which describes the others."""

import re
from dataclasses import dataclass

MAX_FRAME_BYTES = 1441
DECODER_DELAY = 529
"""Samples that a decoder drops on top of the delay in a LAME header."""
TAG = re.compile(rb"(Xing|Info)\0\0\0([\0-\x0f])|VBRI\0\x01")
GAPLESS_ENCODERS = re.compile(rb"LAME(?!3\.[5-8])|L3\.9|Lav[cf]")


@dataclass(frozen=True)
class Mp3Header:
    tag: bytes
    has_length: bool
    delay: int = 0
    """The samples that the encoder says it added before the sound."""


def parse_header(frame: bytes) -> Mp3Header | None:
    if not (found := TAG.search(frame)):
        return None
    if not found[1]:
        return Mp3Header(b"VBRI", has_length=True)
    flags, fields = found[2][0], frame[found.end() :]
    lame = fields[sum(size for bit, size in enumerate((4, 4, 100, 4)) if flags >> bit & 1) :]
    delay = int.from_bytes(lame[21:24]) >> 12 if GAPLESS_ENCODERS.match(lame) else 0
    return Mp3Header(found[1], bool(flags & 1) and any(fields[:4]), delay)
