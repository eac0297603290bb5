"""Reads many rows at the price of one, and several tables as they stood at one moment."""

from collections.abc import Iterator, Set
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

import msgspec
from django.db import connection, models

Row = TypeVar("Row", bound=msgspec.Struct)

SQLITE_TO_JSON: dict[type, str] = {
    models.JSONField: "json(%s)",
    models.DateTimeField: "replace(%s, ' ', 'T') || 'Z'",
}


def select(
    row_type: type[Row], model: type[models.Model], condition: str, *values: object
) -> list[Row]:
    """Return the rows that meet an SQL condition, in no order.

    `row_type` is an array-like struct whose fields are named after the model's columns. A value
    that is a set stands for a list, as in `id IN %s`, and an empty one matches nothing, even
    after NOT IN. The condition may end in ORDER BY and LIMIT.

    It is for the queries that a crowd makes most. The ORM takes several times as long to build one
    as the database takes to answer it. The database also packs the rows into one JSON value,
    because sqlite3 gives up the GIL for each row, and in a busy process is slow to get it back.
    """
    marks: list[str] = []
    parameters: list[Any] = []
    for value in values:
        items = ([*value] or [None]) if isinstance(value, Set) else [value]
        marks.append(f"({', '.join(['%s'] * len(items))})" if isinstance(value, Set) else "%s")
        parameters += [item.hex if isinstance(item, UUID) else item for item in items]
    rows = f"SELECT * FROM {model._meta.db_table} WHERE {condition % tuple(marks)}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {_packed(row_type, model)} FROM ({rows}) AS found", parameters)
        (packed,) = cursor.fetchone()
    found: list[Row] = _decoder(row_type).decode(packed or "[]")
    return found


@contextmanager
def repeatable_read() -> Iterator[None]:
    """Let the queries inside see one moment. Unlike `atomic` on SQLite, it holds up no writer."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
    try:
        yield
    finally:
        with connection.wrap_database_errors:
            connection.connection.rollback()


@cache
def _packed(row_type: type[msgspec.Struct], model: type[models.Model]) -> str:
    is_sqlite, columns = connection.vendor == "sqlite", []
    for name in row_type.__struct_fields__:
        as_json = SQLITE_TO_JSON.get(type(model._meta.get_field(name))) if is_sqlite else None
        columns.append((as_json or "%s") % f'"{name}"')
    packed = "json_group_array(json_array(%s))" if is_sqlite else "json_agg(json_build_array(%s))"
    return f"CAST({packed % ', '.join(columns)} AS TEXT)"


@cache
def _decoder(row_type: type[Row]) -> msgspec.json.Decoder[list[Row]]:
    # It cannot be strict, because SQLite's booleans are numbers.
    return msgspec.json.Decoder(list[row_type], strict=False)  # type: ignore[valid-type]
