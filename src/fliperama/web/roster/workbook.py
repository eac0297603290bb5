"""Reads the cells of an .xlsx, .xls or .ods file, in a process of its own.

A few hundred bytes can describe billions of cells, and the library aborts when memory runs out.
"""

import io
import json
import subprocess
import sys
import threading
import zipfile
from contextlib import suppress
from itertools import islice

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_ROWS = 5_000
MAX_COLUMNS = 50
MAX_CELL_LENGTH = 200
MAX_UNPACKED_BYTES = 20 * 1024 * 1024
MAX_MEMORY_BYTES = 512 * 1024 * 1024
MAX_WAIT_S = 15

_one_at_a_time = threading.Lock()


def sheets_of(data: bytes) -> dict[str, list[list[str]]] | None:
    """Return the rows of each visible sheet, by name. None if the file is damaged or too large."""
    command = [sys.executable, "-P", __file__]
    try:
        with _one_at_a_time:
            reader = subprocess.run(
                command, input=data, capture_output=True, timeout=MAX_WAIT_S, check=True
            )
    except subprocess.SubprocessError:
        return None
    sheets: dict[str, list[list[str]]] = json.loads(reader.stdout)
    return sheets


def _read(data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if data.startswith(SIGNATURES[0]):
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            sys.exit("Too large when unpacked")
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = {name: book.get_sheet_by_name(name) for name in visible}
    if sum(sheet.height for sheet in sheets.values()) > MAX_ROWS:
        sys.exit("Too many rows")
    return {
        name: [[_as_text(cell) for cell in islice(row, MAX_COLUMNS)] for row in sheet.to_python()]
        for name, sheet in sheets.items()
    }


def _as_text(cell: object) -> str:
    """A spreadsheet takes the name 1984 for the number 1984.0."""
    is_whole = isinstance(cell, float) and cell.is_integer()
    return (f"{cell:.0f}" if is_whole else str(cell))[:MAX_CELL_LENGTH]


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS may refuse.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))


if __name__ == "__main__":
    _limit_memory()
    json.dump(_read(sys.stdin.buffer.read()), sys.stdout)
