"""Turns a file or pasted text into rows of cells, whichever way a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from itertools import islice

from fliperama.contracts.encodings import encoding_of
from fliperama.contracts.game import translatable
from fliperama.web.tournaments import workbook

Rows = list[list[str]]

MAX_FILE_BYTES = 1024 * 1024
DELIMITERS = "\t;,|"
NO_DELIMITER = "\x1f"
# What Excel calls CSV, CSV (Macintosh) and CSV (MS-DOS), in western languages.
CODE_PAGES = ("cp1252", "mac-roman", "cp850")
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")
INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
KEPT_AS_TEXT = re.compile(r"""="(.*)"|'( *[-=+@\uff1d\uff0b\uff0d\uff20].*)""")

TOO_LARGE = translatable("That list is over 1 MB or 5,000 rows. Save the names alone.")
NOT_A_LIST = translatable("That is not a list of names. Save it as CSV, .xlsx or .ods.")
BAD_WORKBOOK = translatable("That spreadsheet is damaged, locked or too large. Save it as CSV.")
OPEN_QUOTE = translatable("A quotation mark in that list is never closed. Close it or remove it.")


class UnreadableList(Exception):
    """The list cannot be read. The exception's text is an untranslated message for the GM."""


def of_file(data: bytes) -> Rows:
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableList(TOO_LARGE)
    if not data.startswith(workbook.SIGNATURES):
        return of_text(data.decode(encoding_of(data, *CODE_PAGES), "replace"))
    rows = workbook.rows_of(data)
    if rows is None:
        raise UnreadableList(BAD_WORKBOOK)
    return [[_tidy(cell) for cell in row] for row in rows]


def of_text(text: str, delimiters: str = DELIMITERS, quorum: float = 0.5) -> Rows:
    """Split text into cells. A delimiter counts if it splits over `quorum` of the filled rows."""
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    if CONTROLS.search(text):
        raise UnreadableList(NOT_A_LIST)
    if stated := SEPARATOR_LINE.match(text):
        rows = _split(text[stated.end() :], stated[1])
    else:
        splits = (_split(text, mark) for mark in delimiters if mark in text)
        rows = max(splits, key=_split_share, default=[])
        if _split_share(rows) <= quorum:
            rows = _split(text, NO_DELIMITER)
    if any(rows[workbook.MAX_ROWS :]):
        raise UnreadableList(TOO_LARGE)
    if text.count('"') % 2 and any(len(cell.splitlines()) > 1 for row in rows for cell in row):
        raise UnreadableList(OPEN_QUOTE)
    return [[_tidy(cell) for cell in row] for row in rows]


def _split(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        return list(islice(reader, 2 * workbook.MAX_ROWS))
    except csv.Error:
        raise UnreadableList(NOT_A_LIST) from None


def _split_share(rows: Rows) -> float:
    """Return the share of rows that were split, not counting a title above the table."""
    splits = [len(row) > 1 for row in rows if ",".join(row).strip()]
    if len(splits) > 2 and splits[-2:] == [True, True]:
        splits = splits[min(splits.index(True), 3) :]
    return sum(splits) / max(len(splits), 1)


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).split())
    guarded = KEPT_AS_TEXT.fullmatch(cell)
    return (guarded[1] or guarded[2] or "").strip() if guarded else cell
