"""A first guess at where a list keeps its names. The GM corrects it in the preview."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fliperama.contracts.game import translatable
from fliperama.web.roster.cells import (
    ADDRESS,
    DATE,
    MARKER,
    SURNAME,
    is_data,
    is_remark,
    likeness,
    title_word,
)
from fliperama.web.roster.sheets import Rows

MAX_HEADING_ROWS = 15

NO_NAMES = translatable("No names were found. Give one name to each line.")


@dataclass(frozen=True)
class Guess:
    merit: float
    columns: tuple[int, ...]
    titles: list[str]
    """The row of column titles, or no cells if there is none."""
    people: dict[int, str]
    """The names, by row number."""


def likeliest_sheet(sheets: Sequence[Rows]) -> int:
    return max(range(len(sheets)), key=lambda number: guess(sheets[number]).merit)


def proposed_names(sheets: Sequence[Rows]) -> list[str]:
    return list(guess(sheets[likeliest_sheet(sheets)]).people.values())


def guess(rows: Rows) -> Guess:
    """A report may have several tables, each after a blank row and a heading. One is chosen."""
    starts = [
        n
        for n in range(1, len(rows) - 1)
        if (_width(rows[n - 1]), _width(rows[n])) == (0, 1) and _width(rows[n + 1]) > 1
        if rows[n + 1] not in rows[:MAX_HEADING_ROWS][:n]
    ][:MAX_HEADING_ROWS]
    tables = map(range, [0, *(heading + 1 for heading in starts)], [*starts, len(rows)])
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
        return Guess(0, (0,), titles, {})
    filled = [column for column in range(len(body[0])) if any(row[column] for row in body)]
    choices = [*_split_names(body, titles), *((column,) for column in filled)]
    merits = {choice: _merit(body, titles, choice) for choice in choices}
    columns = next(choice for choice in choices if merits[choice] >= 0.9 * max(merits.values()))
    if not merits[columns] and len(filled) > 1:
        return Guess(0, columns, titles, {})
    # Whoever left their nickname blank goes by their name, and the other way round.
    spares = [c for c in filled if c not in columns and titles and title_word(titles[c])][:1]
    both = zip(names_in(body, columns), names_in(body, spares), strict=True)
    names = [name or spare for name, spare in both]
    people = {numbers[n]: names[n] for n in _people(body, names, columns)}
    return Guess(merits[columns] * len(people) / (len(people) + 2), columns, titles, people)


def _heading_rows(rows: Rows) -> int:
    """Count the rows down to the column titles: words above numbers, dates or addresses."""
    # A row such as "Class:, 7B" is a part of the heading, however wide.
    table = [row for row in rows if _width(row) > 1 and not any(c.endswith(":") for c in row)]
    columns, top = list(zip(*table, strict=True)), 0
    typed = [n for n, cells in enumerate(columns) if 2 * sum(map(is_data, cells)) >= len(table)]
    width = sorted(map(_width, table))[len(table) // 2] if 3 * len(table) > len(rows) else 1
    for number, row in enumerate(rows[:MAX_HEADING_ROWS]):
        below = [other for other in rows[number + 1 :] if other != row]
        is_wide = row in table and _width(row) >= width
        is_above_data = bool(typed and row[typed[0]]) and not is_data(row[typed[0]])
        is_above_blanks = _width(row) > max(map(_width, below), default=0) + 2
        is_titled = any(
            word and word not in (title_word(other[n]) for other in below[:3])
            for n, word in enumerate(map(title_word, row))
        )
        is_above_full_names = (
            number == 0
            and len(below) > 1
            and _width(row) > 2
            and not any(" " in cell for cell in row)
            and any(
                cell and all(likeness(other[n]) == 1 for other in below)
                for n, cell in enumerate(row)
            )
        )
        if is_wide and (is_titled or is_above_data or is_above_blanks or is_above_full_names):
            return number + 1
        is_person = max(map(likeness, row)) > 0.7
        if is_titled:
            top = number + 1
        elif is_person and (is_wide or (width == 1 and (number or " " not in "".join(row)))):
            break
    return top


def _split_names(body: Rows, titles: list[str]) -> list[tuple[int, int]]:
    """Find the neighbouring columns that hold a first name and a surname."""
    columns, pairs = list(zip(*body, strict=True)), []
    for left in range(len(columns) - 1):
        pair, named = columns[left : left + 2], titles[left : left + 2]
        if any(sum(likeness(cell) > 0.4 for cell in cells) < len(body) / 2 for cells in pair):
            continue
        if any(map(SURNAME.search, named)):
            if all(title_word(t) or SURNAME.search(t) for t in named):
                pairs.append((left + 1, left) if SURNAME.search(named[0]) else (left, left + 1))
        elif not any(map(title_word, named)) and all(
            len(set(cells)) >= min(0.6 * len(body), 10)
            and 2 * sum(" " in cell for cell in cells) <= len(body)
            for cells in pair
        ):
            pairs.append((left, left + 1))
    return pairs


def _merit(body: Rows, titles: list[str], columns: Sequence[int]) -> float:
    """Names look like names, fill their column, and seldom repeat."""
    is_titled = titles and any(title_word(titles[column]) for column in columns)
    return sum(map(likeness, set(names_in(body, columns)))) / len(body) * (1.3 if is_titled else 1)


def _people(body: Rows, names: list[str], columns: Sequence[int]) -> list[int]:
    """Leave out blanks, and the headings, totals and remarks at either end of the list."""
    people = [
        n for n, name in enumerate(names) if name.strip("-=_*.,;|` ") and not DATE.search(name)
    ]
    cells = [row[columns[0]] for row in body]
    is_marked = _is_marked(cells)

    def is_odd(number: int, is_first: bool) -> bool:
        name, row, others = names[number], body[number], [n for n in people if n != number]
        if is_marked:
            return not MARKER.match(cells[number]) and (is_first or likeness(name) < 0.7)
        fills = (sum(bool(body[n][c]) for n in others) for c, cell in enumerate(row) if not cell)
        gaps = sum(count > 0.6 * len(others) for count in fills)
        is_sparse = gaps > 1 and (gaps > 2 or _width(row) == 1 or not all(row[c] for c in columns))
        if name.endswith(":") or (is_sparse and is_first):
            return True
        if name.casefold().startswith("total") and re.search(r"\d", "".join(row)):
            return True
        stands_out = sum(is_remark(names[n]) for n in others) < len(others) / 2
        is_alone = _width(row) == 1 or is_sparse
        is_out_of_place = is_first or is_sparse or ":" in name
        return is_remark(name) and stands_out and is_alone and is_out_of_place

    for end in (0, -1):
        for _ in range(MAX_HEADING_ROWS):
            if len(people) > 2 and is_odd(people[end], is_first=end == 0):
                people.pop(end)
    return people


def _is_marked(cells: Sequence[str]) -> bool:
    marked = sum(bool(MARKER.match(cell)) and not DATE.match(cell, 1) for cell in cells)
    return marked > 1 and 2 * marked >= _width(cells)


def _width(row: Sequence[str]) -> int:
    return sum(map(bool, row))
