"""The queries behind nearly every request, in plain SQL for SQLite and PostgreSQL.

The ORM takes ten times as long to build one of these as the database takes to answer it.
"""

from collections.abc import Collection
from uuid import UUID

import msgspec
from django.db import connection

# The rows come as one JSON value, because sqlite3 gives up the GIL for each row that it reads.
PROFILES = {
    "sqlite": """
        SELECT json_group_array(json_array(p.id, p.guest_name, u.username, u.is_bot, p.avatar))
        FROM accounts_player p LEFT JOIN accounts_user u ON u.id = p.user_id
        WHERE p.id IN (SELECT value FROM json_each(%s))
    """,
    "postgresql": """
        SELECT json_agg(json_build_array(p.id, p.guest_name, u.username, u.is_bot, p.avatar))::text
        FROM accounts_player p LEFT JOIN accounts_user u ON u.id = p.user_id
        WHERE p.id = ANY(ARRAY(SELECT value::uuid FROM json_array_elements_text(%s::json)))
    """,
}

_id_encoder = msgspec.json.Encoder(uuid_format="hex")  # Django stores UUIDs so on SQLite.


class Profile(msgspec.Struct, array_like=True):
    """What others see of a player. A guest has None for the fields of an account."""

    id: UUID
    guest_name: str
    username: str | None
    is_bot: bool | None
    avatar: str


def profiles(player_ids: Collection[UUID]) -> list[Profile]:
    """The profiles of those of the players who exist."""
    if not player_ids:
        return []
    with connection.cursor() as cursor:
        cursor.execute(PROFILES[connection.vendor], [_id_encoder.encode(player_ids).decode()])
        (rows,) = cursor.fetchone()
    return msgspec.json.decode(rows or "[]", type=list[Profile], strict=False)
