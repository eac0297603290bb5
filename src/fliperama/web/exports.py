"""Tables as files to download: CSV for a spreadsheet in the reader's language, and JSON."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Literal

import msgspec
from django.http import HttpResponse
from django.utils.formats import get_format
from django.utils.translation import gettext as _

from fliperama.contracts.game import Figure

Cell = str | int | Decimal | datetime | None
FileType = Literal["csv", "json"]
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "\uff1d", "\uff0b", "\uff0d", "\uff20")

_encode = msgspec.json.Encoder(decimal_format="number").encode


@dataclass(frozen=True)
class DataTable:
    """A table that a page shows or an export writes."""

    id: str
    title: str
    columns: dict[str, str]
    """Labels by key. JSON has the keys, which no language changes, and CSV has the labels."""
    rows: Iterable[Sequence[Cell]]


def column_for(figure: Figure) -> str:
    """Return the figure's column label. It includes the unit, so that the cells stay numbers."""
    return f"{_(figure.label)} ({figure.unit})" if figure.unit else _(figure.label)


def download(name: str, file_type: FileType, tables: Sequence[DataTable]) -> HttpResponse:
    """Return the tables as a file. `name` goes into a header, so it must never be a user's text."""
    headers = {"Content-Disposition": f'attachment; filename="fliperama-{name}.{file_type}"'}
    if file_type == "csv":
        return HttpResponse(_as_csv(tables), "text/csv; charset=utf-8", headers=headers)
    data = {s.id: [dict(zip(s.columns, row, strict=True)) for row in s.rows] for s in tables}
    return HttpResponse(_encode(data), "application/json", headers=headers)


def _as_csv(tables: Sequence[DataTable]) -> bytes:
    """Where the decimal mark is a comma, spreadsheets expect semicolons between cells."""
    mark, text = get_format("DECIMAL_SEPARATOR"), io.StringIO()
    writer = csv.writer(text, delimiter=";" if mark == "," else ",")
    for number, table in enumerate(tables):
        if number:
            writer.writerows([[], [_as_text(table.title, mark)]])
        for row in (table.columns.values(), *table.rows):
            writer.writerow(_as_text(cell, mark) for cell in row)
    return text.getvalue().encode("utf-8-sig")  # Without a BOM, Excel guesses Windows-1252.


def _as_text(cell: Cell, decimal_mark: str) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip(" ").startswith(FORMULA_STARTS) else cell
    if isinstance(cell, datetime):
        return f"{cell.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
    return "" if cell is None else str(cell).replace(".", decimal_mark)
