"""Turns a file or pasted text into sheets of cells, whichever way it was saved."""

import csv
import io
import re
import unicodedata
from itertools import islice

from fliperama.contracts.encodings import encoding_of
from fliperama.contracts.game import translatable
from fliperama.web.roster import workbook
from fliperama.web.roster.cells import title_word
from fliperama.web.roster.workbook import MAX_CELL_LENGTH, MAX_COLUMNS, MAX_ROWS

Rows = list[list[str]]
"""All of one length. A blank cell is an empty string."""

MAX_FILE_BYTES = 1024 * 1024
NO_DELIMITER = "\x1f"
# What Excel calls CSV, CSV (Macintosh) and CSV (MS-DOS), in western languages.
CODE_PAGES = ("cp1252", "mac-roman", "cp850")
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")
INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
KEPT_AS_TEXT = re.compile(r"""="(.*)"|'( *[-=+@\uff1d\uff0b\uff0d\uff20].*)""")
CHAT_SENDER = re.compile(r"^\W?\d[\d/.:, APMapm\u202f]{7,24}(?:\]|-) ([^:\n]{1,80}): ", re.M)

TOO_LARGE = translatable("That list is over 1 MB or 5,000 rows. Save the names alone.")
NOT_A_LIST = translatable("That is not a list of names. Save it as CSV, .xlsx or .ods.")
BAD_WORKBOOK = translatable("That spreadsheet is damaged, locked or too large. Save it as CSV.")
OPEN_QUOTE = translatable("A quotation mark in that list is never closed. Close it or remove it.")


class UnreadableList(Exception):
    """The list cannot be read. The exception's text is an untranslated message for the GM."""


def read_file(data: bytes) -> dict[str, Rows]:
    """Return the sheets by name. A text file is one sheet with no name."""
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableList(TOO_LARGE)
    if not data.startswith(workbook.SIGNATURES):
        return {"": read_text(data.decode(encoding_of(data, *CODE_PAGES), "replace"))}
    if not (sheets := workbook.sheets_of(data)):
        raise UnreadableList(BAD_WORKBOOK)
    return {name: _tidy(rows) for name, rows in sheets.items()}


def read_text(text: str) -> Rows:
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    if CONTROLS.search(text):
        raise UnreadableList(NOT_A_LIST)
    if len(senders := dict.fromkeys(CHAT_SENDER.findall(text))) > 1:
        rows = [[sender] for sender in senders]
    elif stated := SEPARATOR_LINE.match(text):
        rows = _split(text[stated.end() :], stated[1])
    else:
        rows = _split(text, max(NO_DELIMITER + "\t;,|", key=lambda mark: _rows_split(text, mark)))
    if any(rows[MAX_ROWS:]):
        raise UnreadableList(TOO_LARGE)
    if text.count('"') % 2 and any(len(cell.splitlines()) > 1 for row in rows for cell in row):
        raise UnreadableList(OPEN_QUOTE)
    filled = [row for row in rows if any(row)]
    is_one_line = len(filled) == 1 and not any(map(title_word, filled[0]))  # "Ana, Bia, Caio"
    return _tidy([[cell] for cell in filled[0][:MAX_ROWS]] if is_one_line else rows[:MAX_ROWS])


def _split(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        return list(islice(reader, 2 * MAX_ROWS))
    except csv.Error:
        raise UnreadableList(NOT_A_LIST) from None


def _rows_split(text: str, mark: str) -> int:
    """Count the rows that this mark splits, or return 0 if it is only a part of some names."""
    rows = [row for row in _split(text, mark) if "".join(row).strip()] if mark in text else []
    split = [row for row in rows if len(row) > 1]
    if not split or mark == "\t":
        return len(split)
    # "Lima, Ana" and "RED | Ana" are names, while "Ana, 7B" and "Ana,Lima" are two cells.
    are_pairs = 2 * sum(len(row) == 2 for row in split) > len(split)
    are_words = not any(re.search(r"[\d@]", "".join(row[1:])) for row in split)
    is_spaced = mark != ";" and text.count(f"{mark} ") >= len(split)
    are_two_people = len(rows) == 1 and all(" " in cell.strip() for cell in rows[0])
    if are_pairs and are_words and is_spaced and not are_two_people:
        return 0
    headings = rows.index(split[0]) if len(split) > 1 else 0
    return len(split) if 2 * len(split) >= len(rows) - headings else 0


def _tidy(rows: Rows) -> Rows:
    width = min(max(map(len, rows), default=0), MAX_COLUMNS) or 1
    return [[*map(_tidy_cell, row[:width]), *[""] * (width - len(row))] for row in rows]


def _tidy_cell(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).split())
    guarded = KEPT_AS_TEXT.fullmatch(cell)
    return ((guarded[1] or guarded[2] or "").strip() if guarded else cell)[:MAX_CELL_LENGTH]
