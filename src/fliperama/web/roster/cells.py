"""Tells what a single cell of a list holds."""

import re

ADDRESS = re.compile(r"[<(]?(?<![\w.+-])(?:[\w.+-]+@[\w-]+\.[\w.-]+|https?://\S+)[>)]?")
DATE = re.compile(r"\d[/:]\d\d?\b|\d-\d\d-\d")
MARKER = re.compile(r"#?\d{1,3}(?:\W+|[º°]\W*)|[-•]\s*|\*(?!.*\*)\s*|[^\w\s]{1,2} ")
# Nothing in the cells tells "Name" above "Ana" from a pupil, or a surname from a town. These few
# words settle only such ties.
TITLE = re.compile(
    r"\b(?:(?:nick|user)?name|nome|student|alun[oa]|player|jogador|participant|^first$)e?s?\b", re.I
)
SURNAME = re.compile(r"(?:last|family|sur|sobre)[ _]?n[ao]me|^last$", re.I)


def likeness(cell: str) -> float:
    """How much a cell looks like somebody's name, from 0 to 1."""
    words = cell.split()
    if not words or is_data(cell):
        return 0
    if len(words) > 7 or re.search(r"[:?!]", cell) or (len(cell) < 3 and cell.isascii()):
        return 0.1
    if any(map(str.isdigit, cell)) or (words[-1][0].islower() and not cell.islower()):
        return 0.3
    return (0.5 if cell.islower() else 0.8) + (0.2 if len(words) > 1 else 0)


def is_data(cell: str) -> bool:
    """Whether it is an address, a date, a number or a code such as 7B."""
    is_code = re.search(r"\d", cell) and not re.search(r"[^\W\d_]{3}|[^\W\x00-\u024f]", cell)
    return bool(is_code or DATE.search(cell) or ADDRESS.fullmatch(cell))


def title_word(cell: str) -> str:
    """The word that makes it a column's title, if any. "Player 1" is somebody's name."""
    found = None if re.search(r"\d", cell) else TITLE.search(cell.replace("_", " "))
    return found[0].casefold() if found else ""


def is_remark(cell: str) -> bool:
    """Whether it reads as a sentence, or names a class, as in "Year 7B"."""
    words = cell.split()
    is_sentence = len(words) > 2 and words[-1].islower() and not cell.islower()
    return is_sentence or (len(words) > 1 and bool(re.search(r"[:?!]|\b\d\d?[A-Zº°]\b", cell)))
