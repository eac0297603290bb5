"""The reads and writes that a crowd makes most, in plain SQL for SQLite and PostgreSQL.

The ORM takes several times as long to build one of these as the database takes to answer it.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections, models

Row = TypeVar("Row", bound=msgspec.Struct)
Model = TypeVar("Model", bound=models.Model)

SQLITE_TO_JSON: dict[type, str] = {
    models.JSONField: "json(%s)",
    models.DateTimeField: "replace(%s, ' ', 'T') || 'Z'",
}
COLUMN_TYPES: dict[type, object] = {
    models.BooleanField: bool,
    models.DateTimeField: datetime | None,
    models.UUIDField: UUID | None,
}


def select(
    row_type: type[Row], model: type[models.Model], condition: str, *values: object
) -> list[Row]:
    """Return the rows that meet an SQL condition, in no order.

    `row_type` is an array-like struct whose fields are named after the model's columns. A value
    that is a set stands for a list, as in `id IN %s`, and an empty one matches nothing, even
    after NOT IN. The condition may end in ORDER BY and LIMIT.

    The database packs the rows into one JSON value, because sqlite3 gives up the GIL for each row,
    and in a busy process is slow to get it back.
    """
    where, parameters = _bound(condition, values)
    rows = f"SELECT * FROM {model._meta.db_table} WHERE {where}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {_packed(row_type, model)} FROM ({rows}) AS found", parameters)
        (packed,) = cursor.fetchone()
    found: list[Row] = _decoder(row_type).decode(packed or "[]")
    return found


def select_one(
    model: type[Model], condition: str, *values: object, for_update: bool = False
) -> Model | None:
    """Like `select`, for one instance of a model that has no binary column."""
    if for_update and connection.features.has_select_for_update:
        condition += " FOR UPDATE"
    for row in select(_row_type(model), model, condition, *values):
        return model.from_db(connection.alias, row.__struct_fields__, msgspec.structs.astuple(row))
    return None


def update(instance: models.Model, *names: str) -> None:
    """The same as `instance.save(update_fields=names)`."""
    meta, assignments = instance._meta, ", ".join(f'"{name}" = %s' for name in names)
    values = {name: getattr(instance, name) for name in (*names, meta.pk.attname)}
    with connection.cursor() as cursor:
        sql = f'UPDATE {meta.db_table} SET {assignments} WHERE "{meta.pk.attname}" = %s'
        cursor.execute(sql, _for_database(type(instance), values))


def delete(model: type[models.Model], condition: str, *values: object) -> None:
    """Takes a condition as `select` does. Nothing cascades."""
    where, parameters = _bound(condition, values)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {where}", parameters)


def insert(
    model: type[models.Model], rows: Sequence[Mapping[str, object]], update_on: Sequence[str] = ()
) -> None:
    """Insert rows that all have the same keys. Only the database's own defaults apply.

    A row that conflicts on the columns `update_on` updates the stored one. Without those, it is
    left out.
    """
    if not rows:
        return
    columns, keys = (", ".join(f'"{name}"' for name in names) for names in (rows[0], update_on))
    changes = (f'"{name}" = excluded."{name}"' for name in rows[0] if name not in update_on)
    resolution = f"({keys}) DO UPDATE SET {', '.join(changes)}" if update_on else "DO NOTHING"
    sql = f"""
        INSERT INTO {model._meta.db_table} ({columns}) VALUES ({", ".join(["%s"] * len(rows[0]))})
        ON CONFLICT {resolution}
    """
    with connection.cursor() as cursor:
        cursor.executemany(sql, [_for_database(model, row) for row in rows])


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


def _bound(condition: str, values: Sequence[object]) -> tuple[str, list[Any]]:
    marks: list[str] = []
    parameters: list[Any] = []
    for value in values:
        items = ([*value] or [None]) if isinstance(value, Set) else [value]
        marks.append(f"({', '.join(['%s'] * len(items))})" if isinstance(value, Set) else "%s")
        parameters += map(_parameter, items)
    return condition % tuple(marks), parameters


def _parameter(value: object) -> object:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.hex if isinstance(value, UUID) else value


def _for_database(model: type[models.Model], values: Mapping[str, object]) -> list[Any]:
    database, fields = connections[DEFAULT_DB_ALIAS], _fields(model)
    return [fields[name].get_db_prep_save(value, database) for name, value in values.items()]


@cache
def _fields(model: type[models.Model]) -> "dict[str, models.Field[Any, Any]]":
    return {field.attname: field for field in model._meta.concrete_fields}


@cache
def _row_type(model: type[models.Model]) -> type[msgspec.Struct]:
    columns: list[Any] = [
        (name, COLUMN_TYPES.get(type(field), Any)) for name, field in _fields(model).items()
    ]
    return msgspec.defstruct(f"{model.__name__}Row", columns, array_like=True)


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
