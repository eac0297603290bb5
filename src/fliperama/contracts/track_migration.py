"""For migrations only: turns the `track` objects in stored JSON into `MaterialRef`s."""

from typing import Any

from msgspec import json


def converted(track: dict[str, Any]) -> dict[str, Any]:
    kept = {key: track[key] for key in ("id", "title", "name", "author")}
    details = {"index": track["sheet"], "level": track["level"], "audio": track["audio"]}
    return kept | {
        "source_id": track["song_id"],
        "level": ("Easy", "Medium", "Hard")[track["level"]],
        "digest": track["edition"],
        "details": details | {"offset_ms": track.get("offset_ms", 0)},
    }


def with_material(stored: Any) -> Any:
    """Converts at any depth. An option or a figure called `track` is a number, and stays."""
    if not isinstance(stored, dict):
        return stored
    result = {key: with_material(value) for key, value in stored.items()}
    if isinstance(stored.get("track"), dict):
        result["material"] = converted(result.pop("track"))
    return result


def convert_column(rows: Any, column: str) -> None:
    """`rows` is a queryset. The column holds JSON, as a `JSONField` or as bytes."""
    for key, stored in list(rows.values_list("pk", column)):
        is_bytes = isinstance(stored, bytes | memoryview)
        old = json.decode(stored) if is_bytes else stored
        if (new := with_material(old)) != old:
            rows.filter(pk=key).update(**{column: json.encode(new) if is_bytes else new})
