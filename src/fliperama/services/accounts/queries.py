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

from fliperama.contracts.accounts import Actor, NameRule, Role
from fliperama.contracts.moderation import ChatMode
from fliperama.services.accounts import names

PROFILE_COLUMNS = """
    p.id, p.guest_name, u.username, u.is_bot, p.avatar, p.display_name, p.display_number,
    p.is_name_approved, p.is_name_held, u.role, COALESCE(NOT u.is_active, p.is_banned_guest)
"""
# The rows come as one JSON value, because sqlite3 gives up the GIL for each row that it reads.
PACKED_PROFILES = {
    "sqlite": f"json_group_array(json_array({PROFILE_COLUMNS}))",
    "postgresql": f"json_agg(json_build_array({PROFILE_COLUMNS}))::text",
}
HAS_ID = {
    "sqlite": "p.id IN (SELECT value FROM json_each(%s))",
    "postgresql": "p.id = ANY(ARRAY(SELECT value::uuid FROM json_array_elements_text(%s::json)))",
}
MODERATION_POLICY = "SELECT chat, names, filtered_words FROM accounts_moderationpolicy LIMIT 1"
SESSION = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"
ADMITS_GUESTS = "SELECT COALESCE((SELECT admits_guests FROM accounts_accesspolicy LIMIT 1), TRUE)"
IS_CLOSED = "SELECT NOT (admits_guests OR admits_signups) FROM accounts_accesspolicy LIMIT 1"
LOGIN = f"""
    SELECT {PROFILE_COLUMNS}, u.id, u.password,
        COALESCE(u.is_active, NOT p.is_banned_guest AND ({ADMITS_GUESTS})), l.seen_at < %s
    FROM accounts_login l JOIN accounts_player p ON p.id = l.player_id
        LEFT JOIN accounts_user u ON u.id = p.user_id
    WHERE l.id = %s AND (l.seen_at > %s OR COALESCE(NOT u.is_active, p.is_banned_guest))
"""

_id_encoder = msgspec.json.Encoder(uuid_format="hex")  # Django stores UUIDs so on SQLite.


class Profile(msgspec.Struct, array_like=True):
    """What others see of a player. A guest has None for the fields of an account."""

    id: UUID
    guest_name: str
    username: str | None
    is_bot: bool | None
    avatar: str
    display_name: str
    display_number: int
    is_name_approved: bool
    is_name_held: bool
    role: Role | None
    is_banned: bool

    @property
    def made_up_name(self) -> str:
        return names.labelled(self.guest_name, bool(self.is_bot))

    @property
    def is_staff(self) -> bool:
        return self.role is not None and self.role >= Role.GM

    @property
    def name(self) -> str:
        if not self.display_name:
            return self.unique_name
        return names.labelled(self.display_name, bool(self.is_bot))

    @property
    def unique_name(self) -> str:
        if self.username is None:
            return self.guest_name
        return names.labelled(self.username, bool(self.is_bot))


class LoggedInPlayer(Profile):
    """The player of one login."""

    user_id: int | None
    password_hash: str | None
    is_admitted: bool
    """False while they are banned, and for a guest while guests are not allowed.

    Such a guest's login is kept, so they can register with their id.
    """
    is_last_seen_stale: bool

    def as_actor(self, login_id: str) -> Actor:
        role = Role.PLAYER if self.role is None else self.role
        is_guest, is_bot = self.user_id is None, bool(self.is_bot)
        return Actor(self.id, login_id, self.name, is_guest, role, is_bot, self.unique_name)


class Policy(msgspec.Struct, array_like=True):
    """The columns of `ModerationPolicy`."""

    chat: ChatMode = ChatMode.ON
    names: NameRule = NameRule.ANY
    filtered_words: str | None = None


def profiles(player_ids: Collection[UUID]) -> list[Profile]:
    """The profiles of those of the players who exist."""
    if not player_ids:
        return []
    return _profiles(HAS_ID[connection.vendor], _id_encoder.encode(player_ids).decode())


def staff() -> list[Profile]:
    return _profiles("p.user_id IN (SELECT id FROM accounts_user WHERE role >= %s)", Role.GM.value)


def moderation_policy() -> Policy:
    return msgspec.convert(_fetch_one(MODERATION_POLICY) or (), Policy)


def session_data(cookie: str) -> str | None:
    """The encoded session, unless it has expired."""
    row = _fetch_one(SESSION, cookie, _timestamp(timezone.now()))
    return row[0] if row else None


def admits_guests() -> bool:
    return bool(_fetch_one(ADMITS_GUESTS)[0])


def is_closed() -> bool:
    row = _fetch_one(IS_CLOSED)
    return bool(row and row[0])


def logged_in_player(
    login_id: str, idle_cutoff: datetime, stale_cutoff: datetime
) -> LoggedInPlayer | None:
    """None if there is no such login, or it has not been seen since `idle_cutoff`.

    A banned player's login is never idle, since it tells their browser from others.
    """
    row = _fetch_one(LOGIN, _timestamp(stale_cutoff), login_id, _timestamp(idle_cutoff))
    return msgspec.convert(row, LoggedInPlayer, strict=False) if row else None


def update_last_seen(login_id: str, player_id: UUID) -> None:
    now = _timestamp(timezone.now())
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("UPDATE accounts_login SET seen_at = %s WHERE id = %s", [now, login_id])
        cursor.execute(
            "UPDATE accounts_player SET seen_at = %s WHERE id = %s", [now, player_id.hex]
        )


def _profiles(condition: str, value: object) -> list[Profile]:
    sql = f"""
        SELECT {PACKED_PROFILES[connection.vendor]}
        FROM accounts_player p LEFT JOIN accounts_user u ON u.id = p.user_id WHERE {condition}
    """
    (rows,) = _fetch_one(sql, value)
    return msgspec.json.decode(rows or "[]", type=list[Profile], strict=False)


def _fetch_one(sql: str, *values: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchone()


def _timestamp(moment: datetime) -> str | None:
    return connection.ops.adapt_datetimefield_value(moment)
