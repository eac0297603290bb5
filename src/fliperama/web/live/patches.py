"""Finds what differs between two renders of a part, row by row.

A row is an `<li>` or a `<tr>` whose first attribute is its id, with no row inside it. Users' text
is escaped, so it cannot pass for one.
"""

import re
from functools import cached_property
from hashlib import blake2b

ROW = re.compile(r'<(li|tr) id="([^"]+)"')

RowEdit = tuple[str, str, str]
"""A row's id, what to do (`morph`, `remove`, or insert `afterend` or `beforebegin`), and HTML."""
Patch = str | list[RowEdit]
"""Either the part's HTML, in which an unchanged row is a `data-same` stub, or edits to rows."""


class Markup:
    """A part's HTML, as lists of neighbouring rows and the frame around them."""

    def __init__(self, html: str) -> None:
        self.html = html
        self.version = blake2b(html.encode(), digest_size=8).hexdigest()

    @cached_property
    def outline(self) -> tuple[list[str], list[dict[str, str]]]:
        """The text before, between and after the lists, and each list's rows by id."""
        html, at = self.html, 0
        frame: list[str] = []
        lists: list[dict[str, str]] = []
        while row := ROW.search(html, at):
            between = html[at : row.start()]
            if between.strip() or not lists:
                frame.append(between)
                lists.append({})
            at = html.index(f"</{row[1]}>", row.end()) + len("</li>")
            lists[-1][row[2]] = html[row.start() : at]
        return [*frame, html[at:]], lists


def patch(old: Markup, new: Markup) -> Patch:
    (old_frame, old_lists), (frame, lists) = old.outline, new.outline
    if frame == old_frame and all(map(_keeps_order, old_lists, lists)):
        edits = [edit for pair in zip(old_lists, lists, strict=True) for edit in _edits(*pair)]
        moves = {key for key, how, _ in edits if how == "remove"} & set().union(*lists)
        if not moves:  # A row that has moved to another list would briefly share its id.
            return edits
    known = {row for rows in old_lists for row in rows.values()}
    pieces = [frame[0]]
    for rows, after in zip(lists, frame[1:], strict=True):
        pieces += (_stub(key, row) if row in known else row for key, row in rows.items())
        pieces.append(after)
    return "".join(pieces)


def _keeps_order(old: dict[str, str], new: dict[str, str]) -> bool:
    return [key for key in old if key in new] == [key for key in new if key in old]


def _edits(old: dict[str, str], new: dict[str, str]) -> list[RowEdit]:
    """Removals come last, so that a new row always has a neighbour to go beside."""
    edits: list[RowEdit] = []
    anchor = next(iter(old)), "beforebegin"
    for key, row in new.items():
        if key not in old:
            edits.append((*anchor, row))
        elif old[key] != row:
            edits.append((key, "morph", row))
        anchor = key, "afterend"
    return edits + [(key, "remove", "") for key in old if key not in new]


def _stub(key: str, row: str) -> str:
    tag = row[1:3]
    return f'<{tag} id="{key}" data-same></{tag}>'
