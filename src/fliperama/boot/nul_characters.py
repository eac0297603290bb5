"""Replaces NUL with U+FFFD in query values, as PostgreSQL raises on a NUL even in a search."""

from collections.abc import Callable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper


def guard(connection: BaseDatabaseWrapper, **_: object) -> None:
    if connection.vendor == "postgresql" and _execute not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _execute)


def _execute(execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any) -> Any:
    return execute(sql, _without_nul(values), many, context)


def _without_nul(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "\ufffd") if "\0" in value else value
    if type(value) in (list, tuple):
        return type(value)(map(_without_nul, value))
    if isinstance(value, dict):
        return {_without_nul(key): _without_nul(item) for key, item in value.items()}
    if type(value).__name__ == "Jsonb":  # By name, so that SQLite needs no psycopg import.
        value.obj = _without_nul(value.obj)
    return value
