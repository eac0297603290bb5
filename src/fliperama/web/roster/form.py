"""The form that takes a list, shows the names found in it, and lets the GM correct them.

The server keeps nothing between the steps: the preview carries the cells in a hidden field.
"""

from dataclasses import dataclass
from itertools import islice

import msgspec
from django.http import HttpRequest
from django.utils.translation import gettext as _

from fliperama.contracts.accounts import MAX_NAME_LENGTH
from fliperama.contracts.text import tidy_name
from fliperama.web.roster import guess, sheets
from fliperama.web.roster.sheets import MAX_FILE_BYTES, Rows, UnreadableList
from fliperama.web.roster.workbook import MAX_COLUMNS, MAX_ROWS

MAX_NAMES = 256
MAX_PREVIEW_ROWS = 450
"""Each row is two fields, and Django takes 1,000 in a request."""
MAX_PASTE_LENGTH = 100_000
MAX_SAMPLE_LENGTH = 40


class Source(msgspec.Struct):
    """What was read in the first step."""

    sheets: dict[str, Rows]
    typed: list[str] = []
    """Names that were typed as well as a file. They follow the file's."""

    def __post_init__(self) -> None:
        shapes = [{len(row) for row in rows} for rows in self.sheets.values()]
        are_even = all(len(widths) == 1 and 0 < min(widths) <= MAX_COLUMNS for widths in shapes)
        if not shapes or not are_even or sum(map(len, self.sheets.values())) > MAX_ROWS:
            raise ValueError("These are not sheets as the reader makes them.")


@dataclass
class PreviewRow:
    name: str
    is_ticked: bool
    error: str = ""


class RosterForm:
    """Render it with `roster/_form.html`. It is unbound unless the request came from that form."""

    def __init__(self, request: HttpRequest) -> None:
        self._posted = posted = request.POST
        self._is_confirmed = False
        self.text = posted.get("names", "")
        self.errors: list[str] = []
        self.rows: list[PreviewRow] = []
        self.source: Source | None = None
        self.sheet = 0
        self.columns: tuple[int, ...] = ()
        try:
            if "back" in posted:
                return
            if "row_name" in posted or "source" in posted:
                self._read_preview()
            elif "names" in posted or "file" in request.FILES:
                upload = request.FILES.get("file")
                self._read_list(upload.read(MAX_FILE_BYTES + 1) if upload else None)
        except UnreadableList as fault:
            self.add_error(_(str(fault)))

    @property
    def confirmed(self) -> list[str] | None:
        """The ticked names, once the GM has confirmed them and none has a problem."""
        is_ready = self._is_confirmed and not self.has_errors
        return [row.name for row in self.rows if row.is_ticked] if is_ready else None

    @property
    def has_errors(self) -> bool:
        return bool(self.errors) or self.has_rejections

    @property
    def has_rejections(self) -> bool:
        return any(row.error for row in self.rows)

    def add_error(self, message: str) -> None:
        self.errors.append(message)

    def reject(self, name: str, message: str) -> None:
        """Show the message beside each ticked row that has this name."""
        rows = [row for row in self.rows if row.is_ticked and row.name == name]
        for row in rows:
            row.error = message
        if not rows:
            self.add_error(f"{name}: {message}")

    @property
    def packed_source(self) -> str:
        return msgspec.json.encode(self.source).decode() if self.source else ""

    @property
    def shown(self) -> str:
        """The sheet and columns that the rows were made from."""
        return " ".join(map(str, (self.sheet, *self.columns)))

    def column_choices(self) -> list[tuple[int, str]]:
        """Each column that has anything in it, described by its title and first cells."""
        rows = self._rows_of(self.sheet)
        found, choices = guess.guess(rows), []
        sample = [rows[number] for number in found.people] or rows
        for column in range(len(rows[0]) if rows else 0):
            title = found.titles[column : column + 1]
            cells = filter(None, [*title, *(row[column] for row in sample)])
            if label := " · ".join(cell[:MAX_SAMPLE_LENGTH] for cell in islice(cells, 3)):
                choices.append((column, label))
        return choices

    def _read_list(self, data: bytes | None) -> None:
        if len(self.text) > MAX_PASTE_LENGTH:
            raise UnreadableList(sheets.TOO_LARGE)
        pasted = sheets.read_text(self.text)
        found = {"": pasted} if data is None else sheets.read_file(data)
        if not (found := {name: rows for name, rows in found.items() if any(map(any, rows))}):
            raise UnreadableList(guess.NO_NAMES)
        source = Source(found, [] if data is None else guess.proposed_names([pasted]))
        if len(msgspec.json.encode(source)) > MAX_FILE_BYTES:
            raise UnreadableList(sheets.TOO_LARGE)
        self.source = source
        self._propose(guess.likeliest_sheet(list(found.values())))

    def _read_preview(self) -> None:
        posted = self._posted
        ticked = set(posted.getlist("row_ticked"))
        for number, typed in enumerate(posted.getlist("row_name")[:MAX_PREVIEW_ROWS]):
            name = " ".join(typed.split())
            self.rows.append(PreviewRow(name, bool(name) and str(number) in ticked))
        if self._read_choice():
            return
        if "confirm" in posted:
            self._check()
            self._is_confirmed = True

    def _read_choice(self) -> bool:
        """Follow the pickers. Returns whether they changed the rows, which the GM has not seen."""
        try:
            self.source = msgspec.json.decode(self._posted.get("source", ""), type=Source)
        except msgspec.DecodeError:
            return False  # The rows are enough to go on with.
        self.sheet = next(iter(self._numbers("sheet", len(self.source.sheets))), 0)
        self.columns = self._numbers("column", len(self._rows_of(self.sheet)[0]))
        before = self._posted.get("shown", "")
        if before == self.shown:
            return False
        self._propose(self.sheet, self.columns if before.startswith(f"{self.sheet} ") else ())
        return True

    def _propose(self, sheet: int, columns: tuple[int, ...] = ()) -> None:
        """Make the rows afresh. One that is blank in the chosen columns keeps the guessed name."""
        rows = self._rows_of(sheet)
        found = guess.guess(rows)
        self.sheet, self.columns = sheet, columns or found.columns
        names = zip(*(guess.names_in(rows, c) for c in (self.columns, found.columns)), strict=True)
        made = [
            PreviewRow(name or found.people.get(n, guessed), n in found.people)
            for n, (name, guessed) in enumerate(names)
        ]
        made += (PreviewRow(name, True) for name in (self.source.typed if self.source else ()))
        self.rows = [row for row in made if row.name]
        if len(self.rows) > MAX_PREVIEW_ROWS:
            self.rows = [row for row in self.rows if row.is_ticked]
        if len(self.rows) > MAX_PREVIEW_ROWS:
            self.rows = []
            self.add_error(_("That list has more than 256 names. Shorten it."))
        elif not any(row.is_ticked for row in self.rows):
            self.add_error(_("No names were recognised. Choose a column, and tick its names."))

    def _check(self) -> None:
        ticked = [row for row in self.rows if row.is_ticked]
        if not 0 < len(ticked) <= MAX_NAMES:
            self.add_error(_("Tick from 1 to 256 names."))
        for row in ticked:
            if not tidy_name(row.name, MAX_NAME_LENGTH):
                row.error = _("A name needs 1 to 60 visible characters.")

    def _rows_of(self, sheet: int) -> Rows:
        return list(self.source.sheets.values())[sheet] if self.source else []

    def _numbers(self, field: str, count: int) -> tuple[int, ...]:
        allowed = {str(number) for number in range(count)}
        chosen = dict.fromkeys(self._posted.getlist(field)[:2])
        return tuple(int(number) for number in chosen if number in allowed)
