"""Turns the bytes of a chart, or of a name in an archive, into text and numbers."""

import codecs
import math
import re
from contextlib import suppress

from fliperama.services.songs.importers.limits import MAX_TITLE_LENGTH

MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Western text often passes for Shift-JIS too, but then its "kanji" stand inside Latin words.
JAPANESE = re.compile(
    r"[\u0391-\u0451\u2010-\u266f\u3000-\u30ff\uff01-\uff5e]|[\uff61-\uff9f]{3}|[\u4e00-\u9fff]{3}"
    r"|(?<![A-Za-z\u4e00-\u9fff])[\u4e00-\u9fff]++(?![A-Za-z])"
)
BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
NUMBER = re.compile(r"\s*+([-+]?(?:\d{1,30}+(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d++)?)(?!\d)")
MAX_NUMBER = 1e30


def decode(data: bytes) -> str:
    """With every line ending as a line feed."""
    return _decode(data).replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    start = data[:64]
    if start.count(0) > len(start) // 4:
        is_little_endian = start[1::2].count(0) > start[::2].count(0)
        return data.decode("utf-16-le" if is_little_endian else "utf-16-be", "replace")
    return decode_unmarked(data, western="cp1252")


def decode_unmarked(data: bytes, western: str) -> str:
    with suppress(UnicodeDecodeError):
        return data.decode()
    with suppress(UnicodeDecodeError):
        if JAPANESE.search(text := data.decode("cp932")):
            return text
    return data.decode(western, "replace")


def clean(text: str, longest: int = MAX_TITLE_LENGTH) -> str:
    """One line that is safe to show."""
    line = BREAKS.sub(" ", text.strip()[: longest * 4])
    return CONTROLS.sub("", line).strip()[:longest].rstrip()


def number(text: str) -> float | None:
    """The number that the text starts with."""
    found = NUMBER.match(text)
    if not found or not math.isfinite(value := float(found[1])):
        return None
    return max(-MAX_NUMBER, min(value, MAX_NUMBER))
