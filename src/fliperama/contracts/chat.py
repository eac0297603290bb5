"""Messages between players, and notifications."""

from typing import Any
from uuid import UUID

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Request


class HasBlocked(Request[bool], frozen=True):
    player_id: UUID
    other_id: UUID


class ExportChatData(Request[dict[str, Any]], frozen=True):
    """All that `chat` keeps about the actor, as plain JSON values."""

    actor: Actor
