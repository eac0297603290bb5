"""Turns the bytes of a chart into text and numbers."""

import math
import re

from fliperama.contracts.encodings import encoding_of
from fliperama.services.songs.importers.limits import MAX_TITLE_LENGTH

ASIAN_CODE_PAGES = ("cp932", "gb18030", "cp949")
"""Shift-JIS, GBK and Korean."""
ASCII_LINES = re.compile(rb"(?<![^\r\n])(?!.?\0)[^\r\n\x80-\xff]*+(?:[\r\n]|\Z)", re.DOTALL)
"""Lines of ASCII. In UTF-16, one of a line's first two bytes is NUL."""
BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
NUMBER = re.compile(r"\s*+([-+]?(?:\d{1,30}+(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d++)?)(?!\d)")
MAX_NUMBER = 1e30


def decode(data: bytes) -> str:
    """A chart's text, with every line ending as a line feed."""
    # Thousands of ASCII lines of notes would drown out the few letters that tell the encoding.
    encoding = encoding_of(ASCII_LINES.sub(b"", data), "cp1252", *ASIAN_CODE_PAGES)
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def clean(text: str, max_length: int = MAX_TITLE_LENGTH) -> str:
    """One line that is safe to show."""
    line = BREAKS.sub(" ", text.strip()[: max_length * 4])
    return CONTROLS.sub("", line).strip()[:max_length].rstrip()


def number(text: str) -> float | None:
    """The number that the text starts with."""
    found = NUMBER.match(text)
    if not found or not math.isfinite(value := float(found[1])):
        return None
    return max(-MAX_NUMBER, min(value, MAX_NUMBER))
