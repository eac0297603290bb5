"""A first guess at where a list keeps its names. The GM corrects it in the preview."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fliperama.contracts.game import translatable
from fliperama.web.roster.sheets import Rows

MAX_HEADING_ROWS = 15
ADDRESS = re.compile(r"[<(]?(?<![\w.+-])(?:[\w.+-]+@[\w-]+\.[\w.-]+|https?://\S+)[>)]?")
DATE = re.compile(r"\d[/:]\d\d?\b|\d-\d\d-\d")
MARKER = re.compile(r"#?\d{1,3}(?:\W+|[º°]\W*)|[-*•]\s*|[^\w\s]{1,2} ")
# Nothing in the cells tells "Name" above "Ana" from a pupil, or a surname from a town. These few
# words settle only such ties.
TITLE = re.compile(r"\b(?:(?:nick|user)?name|nome|student|alun[oa]|player|jogador)e?s?\b", re.I)
SURNAME = re.compile(r"(?:last|family|sur|sobre)[ _]?n[ao]me", re.I)

NO_NAMES = translatable("No names were found. Give one name to each line.")


@dataclass(frozen=True)
class Guess:
    merit: float
    columns: tuple[int, ...]
    titles: list[str]
    """The row of column titles, or no cells if there is none."""
    people: list[int]
    """The numbers of the rows that hold people."""


def likeliest_sheet(sheets: Sequence[Rows]) -> int:
    return max(range(len(sheets)), key=lambda number: guess(sheets[number]).merit)


def proposed_names(sheets: Sequence[Rows]) -> list[str]:
    rows = sheets[likeliest_sheet(sheets)]
    found = guess(rows)
    names = names_in(rows, found.columns)
    return [names[number] for number in found.people]


def guess(rows: Rows) -> Guess:
    """A report may have several tables, each after a blank row and a heading. One is chosen."""
    starts = [
        n
        for n in range(1, len(rows) - 1)
        if (_width(rows[n - 1]), _width(rows[n])) == (0, 1) and _width(rows[n + 1]) > 1
        if rows[n + 1] not in rows[:MAX_HEADING_ROWS][:n]
    ][:MAX_HEADING_ROWS]
    tables = map(range, [0, *starts], [*starts, len(rows)])
    guesses = [_guess_table(rows, [n for n in table if any(rows[n])]) for table in tables]
    best = max(found.merit for found in guesses)
    return next(found for found in guesses if found.merit >= 0.8 * best)


def names_in(rows: Rows, columns: Sequence[int]) -> list[str]:
    """Return each row's name, without addresses, and without the numbers or bullets of a list."""
    cells = [" ".join(filter(None, (row[column] for column in columns))) for row in rows]
    if _is_marked(cells):
        cells = [cell[mark.end() :] if (mark := MARKER.match(cell)) else cell for cell in cells]
    return [ADDRESS.sub("", c).strip(' -,;:"') if ADDRESS.search(c) else c for c in cells]


def _guess_table(rows: Rows, numbers: list[int]) -> Guess:
    top = _heading_rows([rows[n] for n in numbers])
    titles, numbers = rows[numbers[top - 1]] if top else [], numbers[top:]
    numbers = [n for n in numbers if rows[n] != titles]
    if not (body := [rows[n] for n in numbers]):
        return Guess(0, (0,), titles, [])
    filled = [column for column in range(len(body[0])) if any(row[column] for row in body)]
    choices = [*_split_names(body, titles), *((column,) for column in filled)]
    merits = {choice: _merit(body, titles, choice) for choice in choices}
    columns = next(choice for choice in choices if merits[choice] >= 0.9 * max(merits.values()))
    if not merits[columns] and len(filled) > 1:
        return Guess(0, columns, titles, [])
    people = [numbers[n] for n in _people(body, columns)]
    return Guess(merits[columns] * len(people) / (len(people) + 2), columns, titles, people)


def _heading_rows(rows: Rows) -> int:
    """Count the rows down to the column titles: words above numbers, dates or addresses."""
    columns, top = list(zip(*rows, strict=True)), 0
    width = sorted(map(_width, rows))[len(rows) // 2] if rows else 0
    typed = [n for n, cells in enumerate(columns) if 2 * sum(map(_is_data, cells)) >= len(rows)]
    for number, row in enumerate(rows[:MAX_HEADING_ROWS]):
        below = [other for other in rows[number + 1 :] if other != row]
        words = [n for n in typed if row[n] and not _is_data(row[n])]
        is_wide = _width(row) >= width and not any(cell.endswith(":") for cell in row)
        is_titled = any(
            TITLE.search(cell) and not any(TITLE.search(other[n]) for other in below[1:4])
            for n, cell in enumerate(row)
        )
        if is_titled or (width > 1 and is_wide and words and words[0] == typed[0]):
            top = number + 1
            if width > 1 and is_wide:
                break
        elif is_wide and max(map(_likeness, row)) > 0.7 and (number or width > 1):
            break
    return top


def _split_names(body: Rows, titles: list[str]) -> list[tuple[int, int]]:
    """Find the neighbouring columns that hold a first name and a surname."""
    columns, pairs = list(zip(*body, strict=True)), []
    for left in range(len(columns) - 1):
        pair, named = columns[left : left + 2], titles[left : left + 2]
        if any(sum(_likeness(cell) > 0.4 for cell in cells) < 0.7 * len(body) for cells in pair):
            continue
        if any(map(SURNAME.search, named)):
            if all(TITLE.search(t.replace("_", " ")) or SURNAME.search(t) for t in named):
                pairs.append((left + 1, left) if SURNAME.search(named[0]) else (left, left + 1))
        elif not any(map(TITLE.search, named)) and all(
            len(set(cells)) >= min(0.6 * len(body), 10)
            and 2 * sum(" " in cell for cell in cells) <= len(body)
            for cells in pair
        ):
            pairs.append((left, left + 1))
    return pairs


def _merit(body: Rows, titles: list[str], columns: Sequence[int]) -> float:
    """Names look like names, fill their column, and seldom repeat."""
    is_titled = titles and any(TITLE.search(titles[column]) for column in columns)
    return sum(map(_likeness, set(names_in(body, columns)))) / len(body) * (1.3 if is_titled else 1)


def _people(body: Rows, columns: Sequence[int]) -> list[int]:
    """Leave out blanks, and the headings, totals and remarks at either end of the list."""
    names = names_in(body, columns)
    people = [n for n, name in enumerate(names) if name.strip("-=_*. ") and not DATE.search(name)]
    cells = [row[columns[0]] for row in body]
    is_marked = _is_marked(cells)

    def is_odd(number: int, is_first: bool) -> bool:
        name, row, others = names[number], body[number], [n for n in people if n != number]
        if is_marked:
            return not MARKER.match(cells[number]) and (is_first or _likeness(name) < 0.7)
        usual = [c for c in range(len(row)) if all(body[n][c] for n in others[:10])]
        gaps = sum(not row[column] for column in usual)
        is_remark = " " in name and _likeness(name) < 0.5
        stands_out = sum(_likeness(names[n]) > 0.7 for n in others) > 0.8 * len(others)
        is_total = name.casefold().startswith("total") and any(map(str.isdigit, "".join(row)))
        is_sparse = is_first and (gaps > 2 or (gaps > 1 and _width(row) == 1))
        return name.endswith(":") or is_total or is_sparse or (is_remark and stands_out)

    for end in (0, -1):
        for _ in range(MAX_HEADING_ROWS):
            if len(people) > 2 and is_odd(people[end], is_first=end == 0):
                people.pop(end)
    return people


def _likeness(cell: str) -> float:
    """How much a cell looks like somebody's name, from 0 to 1."""
    words = cell.split()
    if not words or _is_data(cell):
        return 0
    if len(words) > 7 or re.search(r"[:?!]", cell) or (len(cell) < 3 and cell.isascii()):
        return 0.1
    if any(map(str.isdigit, cell)) or (words[-1][0].islower() and not cell.islower()):
        return 0.3
    return (0.5 if cell.islower() else 0.8) + (0.2 if len(words) > 1 else 0)


def _is_data(cell: str) -> bool:
    """Whether it is an address, a date, a number or a code such as 7B."""
    is_code = re.search(r"\d", cell) and not re.search(r"[^\W\d_]{3}|[^\W\x00-\u024f]", cell)
    return bool(is_code or DATE.search(cell) or ADDRESS.fullmatch(cell))


def _is_marked(cells: Sequence[str]) -> bool:
    marked = sum(bool(MARKER.match(cell)) and not DATE.match(cell, 1) for cell in cells)
    return marked > 1 and 2 * marked >= _width(cells)


def _width(row: Sequence[str]) -> int:
    return sum(map(bool, row))
