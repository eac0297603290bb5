"""The columns that `plain_sql.select` fetches for the chat on every open page."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct
from msgspec.structs import astuple

from fliperama.contracts.chat import ChatMessageInfo, NotificationInfo, NotificationKind


class MessageRow(Struct, array_like=True):
    id: int
    author_id: UUID
    text: str
    sent_at: datetime
    epoch: int
    reply_to_id: int | None

    def info(self, quoted: ChatMessageInfo | None = None) -> ChatMessageInfo:
        return ChatMessageInfo(self.id, self.author_id, self.text, self.sent_at, self.epoch, quoted)


class MarkerRow(Struct, array_like=True):
    player_id: UUID
    conversation: str
    last_read: int


class MuteRow(Struct, array_like=True):
    player_id: UUID
    other_id: UUID
    blocks: bool


class NotificationRow(Struct, array_like=True):
    player_id: UUID
    id: int
    kind: NotificationKind
    subject: str
    sender_id: UUID | None
    code: str
    detail: str
    sent_at: datetime
    is_new: bool

    def info(self) -> NotificationInfo:
        return NotificationInfo(*astuple(self)[1:])
