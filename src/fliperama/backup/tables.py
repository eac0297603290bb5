"""Reads and writes a table's rows exactly as they are, on SQLite or PostgreSQL."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import AutoField, Model

BATCH_ROWS = 200


def columns_of(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.fields]


def read(model: type[Model]) -> Iterator[tuple[Any, ...]]:
    rows = model._base_manager.order_by("pk").values_list(*columns_of(model))
    return rows.iterator(BATCH_ROWS)


def write(model: type[Model], columns: list[str], rows: Iterable[list[Any]]) -> None:
    """Insert rows with plain SQL, because saving a model would renew its `auto_now` times."""
    by_name = {field.attname: field for field in model._meta.fields}
    fields, quote = [by_name[column] for column in columns], connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({slots})"
    prepared = (
        [
            None if value is None else field.get_db_prep_save(field.to_python(value), connection)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in rows
    )
    with connection.cursor() as cursor:
        while batch := list(islice(prepared, BATCH_ROWS)):
            cursor.executemany(insert, batch)


def last_id(model: type[Model]) -> int:
    """The last id given out. Its row may be gone, but other services may still refer to it."""
    if not isinstance(model._meta.pk, AutoField):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        else:
            sequence = [model._meta.db_table, model._meta.pk.column]
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", sequence
            )
        row = cursor.fetchone()
    return int(row[0] or 0) if row else 0


def set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            values = (table, model._meta.pk.column, last)
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", values)
