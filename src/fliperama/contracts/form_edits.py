"""Saves only what a person changed in a form, so that a stale tab cannot undo others' edits.

The page keeps the values that it showed in a hidden field: see `{% shown_values %}`.
"""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

SHOWN_FIELD = "shown"

Values = TypeVar("Values")


def with_edits(stored: Values, submitted: Values, form: Mapping[str, Any]) -> Values:
    """A three-way merge: `stored`, plus the submitted values that differ from those shown.

    Both are structs or dicts. If the form does not say what it showed, `submitted` is returned.
    """
    try:
        shown = json.loads(form.get(SHOWN_FIELD, ""))
    except (ValueError, RecursionError):
        return submitted
    merged = _merge(shown, msgspec.to_builtins(submitted), msgspec.to_builtins(stored))
    return msgspec.convert(merged, type(submitted))


def _merge(shown: Any, submitted: Any, stored: Any) -> Any:
    if submitted == shown:
        return stored
    versions = (shown, submitted, stored)
    if not all(isinstance(version, dict) for version in versions):
        return submitted
    names = [*submitted, *stored]
    merged = {name: _merge(*(version.get(name, ...) for version in versions)) for name in names}
    return {name: value for name, value in merged.items() if value is not ...}
