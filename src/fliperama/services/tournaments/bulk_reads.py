"""Reads many rows at the price of one, and several tables as they stood at one moment."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar
from uuid import UUID

import msgspec
from django.db import connection, models

Row = TypeVar("Row", bound=msgspec.Struct)


def select(
    row_type: type[Row], model: type[models.Model], condition: str, *values: object
) -> list[Row]:
    """Return the rows that meet an SQL condition, in no order.

    `row_type` is an array-like struct whose fields are named after the model's columns. The
    database packs the rows into one JSON value, because sqlite3 gives up the GIL for each row that
    it returns, and in a busy process waits milliseconds to get it back.
    """
    parameters = [value.hex if isinstance(value, UUID) else value for value in values]
    with connection.cursor() as cursor:
        cursor.execute(f"{_select_packed(row_type, model)} WHERE {condition}", parameters)  # type: ignore[arg-type]
        (packed,) = cursor.fetchone()
    rows: list[Row] = _decoder(row_type).decode(packed or "[]")
    return rows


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
def _select_packed(row_type: type[msgspec.Struct], model: type[models.Model]) -> str:
    is_sqlite, columns = connection.vendor == "sqlite", []
    for name in row_type.__struct_fields__:
        is_json_text = is_sqlite and isinstance(model._meta.get_field(name), models.JSONField)
        columns.append(f'json("{name}")' if is_json_text else f'"{name}"')
    packed = "json_group_array(json_array(%s))" if is_sqlite else "json_agg(json_build_array(%s))"
    return f"SELECT CAST({packed % ', '.join(columns)} AS TEXT) FROM {model._meta.db_table}"


@cache
def _decoder(row_type: type[Row]) -> msgspec.json.Decoder[list[Row]]:
    # It cannot be strict, because SQLite's booleans are numbers.
    return msgspec.json.Decoder(list[row_type], strict=False)  # type: ignore[valid-type]
