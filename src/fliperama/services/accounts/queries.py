"""The queries behind nearly every request, in plain SQL for SQLite and PostgreSQL.

The ORM takes ten times as long to build one of these as the database takes to answer it.
"""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection, transaction
from django.utils import timezone

from fliperama.contracts.accounts import Actor, Role
from fliperama.services.accounts import names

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
SESSION = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"
ADMITS_GUESTS = "SELECT COALESCE((SELECT admits_guests FROM accounts_accesspolicy LIMIT 1), TRUE)"
LOGIN = f"""
    SELECT p.id, p.guest_name, u.username, u.is_bot, p.avatar, u.id, u.role, u.password,
        COALESCE(u.is_active, NOT p.is_banned_guest AND ({ADMITS_GUESTS})), l.seen_at < %s
    FROM accounts_login l JOIN accounts_player p ON p.id = l.player_id
        LEFT JOIN accounts_user u ON u.id = p.user_id
    WHERE l.id = %s AND l.seen_at > %s
"""

_id_encoder = msgspec.json.Encoder(uuid_format="hex")  # Django stores UUIDs so on SQLite.


class Profile(msgspec.Struct, array_like=True):
    """What others see of a player. A guest has None for the fields of an account."""

    id: UUID
    guest_name: str
    username: str | None
    is_bot: bool | None
    avatar: str

    @property
    def name(self) -> str:
        if self.username is None:
            return self.guest_name
        return names.account_name(self.username, bool(self.is_bot))


class LoggedInPlayer(Profile):
    """The player of one login."""

    user_id: int | None
    role: Role | None
    password_hash: str | None
    is_admitted: bool
    """False while they are banned, and for a guest while guests are not allowed.

    Such a guest's login is kept, so they can register with their id.
    """
    is_last_seen_stale: bool

    def as_actor(self, login_id: str) -> Actor:
        role = Role.PLAYER if self.role is None else self.role
        return Actor(self.id, login_id, self.name, self.user_id is None, role, bool(self.is_bot))


def profiles(player_ids: Collection[UUID]) -> list[Profile]:
    """The profiles of those of the players who exist."""
    if not player_ids:
        return []
    (rows,) = _fetch_one(PROFILES[connection.vendor], _id_encoder.encode(player_ids).decode())
    return msgspec.json.decode(rows or "[]", type=list[Profile], strict=False)


def session_data(cookie: str) -> str | None:
    """The encoded session, unless it has expired."""
    row = _fetch_one(SESSION, cookie, _timestamp(timezone.now()))
    return row[0] if row else None


def admits_guests() -> bool:
    return bool(_fetch_one(ADMITS_GUESTS)[0])


def logged_in_player(
    login_id: str, idle_cutoff: datetime, stale_cutoff: datetime
) -> LoggedInPlayer | None:
    """None if there is no such login, or it has not been seen since `idle_cutoff`."""
    row = _fetch_one(LOGIN, _timestamp(stale_cutoff), login_id, _timestamp(idle_cutoff))
    return msgspec.convert(row, LoggedInPlayer, strict=False) if row else None


def update_last_seen(login_id: str, player_id: UUID) -> None:
    now = _timestamp(timezone.now())
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("UPDATE accounts_login SET seen_at = %s WHERE id = %s", [now, login_id])
        cursor.execute(
            "UPDATE accounts_player SET seen_at = %s WHERE id = %s", [now, player_id.hex]
        )


def _fetch_one(sql: str, *values: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchone()


def _timestamp(moment: datetime) -> str | None:
    return connection.ops.adapt_datetimefield_value(moment)
