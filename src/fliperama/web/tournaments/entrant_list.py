"""Finds the entrants' names among a list's titles, notes and other columns."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence

from fliperama.contracts.game import translatable
from fliperama.contracts.tournaments.settings import MAX_ENTRANTS
from fliperama.web.tournaments import cells
from fliperama.web.tournaments.cells import Rows, UnreadableList

Recogniser = Callable[[frozenset[str]], Collection[str]]
"""A function that returns those of the given texts that are players' names."""

ROWS_ABOVE_TITLES = 12
SAMPLE_ROWS = 8
MAX_SAMPLE_LENGTH = 60
MAX_COLUMNS = 50
HANDLES = {"nickname", "username", "gamertag", "apelido", "usuario"}
NAMES = {"name", "entrant", "participant", "nome", "participante", "inscrito"}
# These could be somebody's nickname, so they count as titles only on top or after a blank row.
PEOPLE = {"player", "user", "competitor", "jogador", "jogadore", "jogadora", "competidor"}
FILLERS = {"a", "completo", "da", "de", "do", "e", "full", "i", "list", "lista", "o", "of", "qual"}
FILLERS |= {"", "display", "first", "seu", "the", "what", "your"}
NOT_A_NAME = re.compile(r"[\W\d_]*|\S+@\S+\.\S+|https?://\S+")

NO_NAMES = translatable("No names were found. Give one name to each line.")
TOO_MANY = translatable("That list has more than 256 names. Shorten it.")


def names_in_file(data: bytes, recognise: Recogniser = lambda _: ()) -> list[str]:
    return _checked(_names(cells.of_file(data), recognise))


def names_in_text(text: str, recognise: Recogniser = lambda _: ()) -> list[str]:
    """Find the names in pasted text. Outside a table, commas and semicolons separate names too."""
    rows = cells.of_text(text)
    if "\t" in text or _title_row(rows[:-1]) is not None:
        return _checked(_names(rows, recognise))
    rows = cells.of_text(text, delimiters=";,", quorum=0)
    return _checked([name for row in rows for name in _names_along(row)])


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _checked(names: list[str]) -> list[str]:
    if not 0 < len(names) <= MAX_ENTRANTS:
        raise UnreadableList(TOO_MANY if names else NO_NAMES)
    return names


def _names(rows: Rows, recognise: Recogniser) -> list[str]:
    top = _title_row(rows)
    titles, body = ([], rows) if top is None else (rows[top], _first_table(rows[top + 1 :]))
    body = [row for row in body if any(row) and row != titles and not _is_total(row)]
    if not titles and len(body) == 1:
        return _names_along(body[0])
    places = [place for place, title in enumerate(titles) if _is_title(title)]
    places.sort(key=lambda place: not _words(titles[place]) & HANDLES)
    width = min(max(map(len, body), default=0), MAX_COLUMNS)
    columns = [
        [row[place] for row in body if place < len(row) and row[place]]
        for place in places or range(width)
    ]
    return _likeliest([column for column in columns if column], recognise, bool(titles))


def _likeliest(columns: Rows, recognise: Recogniser, is_titled: bool) -> list[str]:
    """Choose the column with the most known players, or else the first that looks like names."""
    if len(columns) < 2:
        return columns[0] if columns else []
    sample = {cell for column in columns for cell in column[:SAMPLE_ROWS]}
    known = recognise(frozenset(cell for cell in sample if len(cell) <= MAX_SAMPLE_LENGTH))
    longest = max(map(len, columns))

    def merit(column: Sequence[str]) -> tuple[int, bool]:
        names = {cell for cell in column if not NOT_A_NAME.fullmatch(cell)}
        return sum(cell in known for cell in set(column)), 2 * len(names) > longest

    best = max(columns, key=merit)
    return best if any(merit(best)) or is_titled else []


def _names_along(row: Sequence[str]) -> list[str]:
    filled = [cell for cell in row if cell]
    return [cell for cell in filled if not NOT_A_NAME.fullmatch(cell)] or filled


def _title_row(rows: Rows) -> int | None:
    """Find the row of column titles. A wide row wins over a heading such as "Entrants" above it."""
    filled = [(number, row) for number, row in enumerate(rows) if any(row)][:ROWS_ABOVE_TITLES]
    found: list[int] = []
    for number, row in filled:
        is_set_apart = number == filled[0][0] or not any(rows[number - 1])
        if found and number > found[-1] + 3:
            break
        if any(_is_title(cell, PEOPLE if is_set_apart else set()) for cell in row):
            found.append(number)
            if _width(row) > 1:
                break
    return found[-1] if found else None


def _first_table(rows: Rows) -> Rows:
    """Cut the rows off where an exported report goes on with a blank row and another table."""
    for number, (gap, heading, titles) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        if not any(gap) and _width(heading) == 1 < _width(titles) and any(map(_is_title, titles)):
            return rows[:number]
    return rows


def _is_title(cell: str, people: set[str] = PEOPLE) -> bool:
    words = _words(cell)
    is_all_title = words <= HANDLES | NAMES | PEOPLE | FILLERS
    return is_all_title and bool(words & (HANDLES | NAMES | people))


def _is_total(row: Sequence[str]) -> bool:
    return len(row) > 1 and next(filter(None, row)).casefold().rstrip(":") == "total"


def _width(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _words(cell: str) -> set[str]:
    """Return the cell's words, in lower case and without accents or plurals."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", cell) if not unicodedata.combining(c))
    return {word.removesuffix("s") for word in re.findall(r"[^\W_]+", bare.casefold())}
