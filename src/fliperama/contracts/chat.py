"""The requests and updates of the `chat` service: conversations, mutes and notifications."""

from collections.abc import Set
from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import (
    IdempotentRequest,
    LeafRequest,
    Reason,
    Refusal,
    Request,
    Update,
)

MAX_MESSAGE_LENGTH = 500
MAX_SEARCH_LENGTH = 100
MESSAGES_PER_PAGE = 30
MAX_UNREAD_COUNT = 100
"""Unread messages are counted among this many of a conversation's latest."""


class ChatScope(StrEnum):
    """The kinds of conversation, by who can read them."""

    EVERYONE = "everyone"
    ROOM = "room"
    TEAM = "team"
    TOURNAMENT = "tournament"
    """A night's chat has this scope too."""
    PRIVATE = "private"


class ChatChannel(Struct, frozen=True):
    """A conversation as one player names it: "my team in this room", "me and that player"."""

    scope: ChatScope
    code: str = ""
    partner_id: UUID | None = None


class ChatMessageInfo(Struct, frozen=True):
    id: int
    author_id: UUID
    text: str
    """Empty if an admin has removed the message."""
    sent_at: datetime
    epoch: int
    """In a room's conversation, how many times the room had turned public when this was sent."""
    quoted: "ChatMessageInfo | None" = None

    def is_visible(self, muted_ids: Set[UUID], first_epoch: int) -> bool:
        return self.author_id not in muted_ids and self.epoch >= first_epoch

    def as_seen(self, muted_ids: Set[UUID], first_epoch: int) -> "ChatMessageInfo":
        """Without its quote, if the reader could not see that message itself."""
        hides_quote = self.quoted and not self.quoted.is_visible(muted_ids, first_epoch)
        return replace(self, quoted=None) if hides_quote else self


class ChatPage(Struct, frozen=True):
    """One page of a conversation's history."""

    messages: list[ChatMessageInfo]
    """Oldest first."""
    older: int | None
    newer: int | None
    """The `ReadChat.before` of each neighbouring page: 0 for the latest, None if there is none."""


class MuteState(StrEnum):
    NONE = "none"
    MUTED = "muted"
    BLOCKED = "blocked"


class ReportedMessage(Struct, frozen=True):
    message: ChatMessageInfo
    """The text of a team's message is left out: the admin may be on the other team."""
    scope: ChatScope
    reporter_ids: list[UUID]


class NotificationKind(StrEnum):
    """What a notification is about. Each comment says whose id its `subject` holds."""

    MESSAGE = "message"  # The sender.
    INVITATION = "invitation"  # The invitation. Its detail is an `InvitationStatus`.
    ANSWER = "answer"  # The invitation. It tells the host the answer.
    FRIENDSHIP = "friendship"  # The player who sent the friend request.
    REPORT = "report"  # The message.
    TOURNAMENT = "tournament"  # The tournament or a call. Its detail is a `TournamentNewsKind`.


class NotificationInfo(Struct, frozen=True):
    """Holds ids and no text, so that it is shown in the reader's language with current names."""

    id: int
    kind: NotificationKind
    subject: str
    sender_id: UUID | None
    code: str
    detail: str
    sent_at: datetime
    is_new: bool


class RecentConversation(Struct, frozen=True):
    """The end of a conversation that is not private, before anybody's mutes are applied."""

    key: str
    scope: ChatScope
    readers: dict[UUID, int] | None
    """In a room or a team, who may read it, and from which epoch. Otherwise None."""
    messages: list[ChatMessageInfo]
    """The latest `MAX_UNREAD_COUNT`, oldest first."""


class ChatOverview(Struct, frozen=True):
    """What is particular to one player in the chat of every page."""

    last_read: dict[str, int]
    """The id of the last message that they have read, by conversation's key."""
    muted_ids: frozenset[UUID]
    unread_private: int
    unseen: int
    """How many notifications are new."""
    toasts: list[NotificationInfo]


class ChatChanged(Update, frozen=True):
    """On a player's own topic, it is about their private messages, mutes or read markers."""


class InboxChanged(Update, frozen=True):
    pass


class ReportsChanged(Update, frozen=True):
    pass


REPORTS_TOPIC = "chat.reports"
EDITS_TOPIC = "chat.edits"
"""A message that is not private has been removed, or has changed its author."""


def chat_topic(code: str) -> str:
    """For new messages in a room, its teams or a tournament. With no code, for Everyone."""
    return f"chat.{code or ChatScope.EVERYONE}"


class ReadChat(Request[ChatPage], frozen=True):
    """Reading the latest page, unless it is a search, marks the conversation as read."""

    actor: Actor | None
    channel: ChatChannel
    before: int = 0
    search: str = ""


class SendMessage(Request[int], frozen=True):
    actor: Actor
    channel: ChatChannel
    text: str
    reply_to: int | None = None


class ReadRecentChat(IdempotentRequest[list[RecentConversation]], frozen=True):
    """The conversations of a room or a tournament or, with no code, Everyone.

    One reply serves all the open pages, so whoever asks must hold each viewer to its `readers`.
    """

    code: str = ""
    without_authors: frozenset[UUID] = frozenset()


class GetChatOverviews(IdempotentRequest[dict[UUID, ChatOverview]], frozen=True):
    """It takes the same few queries for a whole room as for one player."""

    player_ids: frozenset[UUID]


class MarkRead(IdempotentRequest[None], frozen=True):
    """These players have been shown a conversation that is not private, up to this message."""

    key: str
    message_id: int
    player_ids: frozenset[UUID]


class ListPrivateChats(Request[dict[UUID, int]], frozen=True):
    """The unread count of each private conversation, the latest first."""

    actor: Actor


class SetMuteState(Request[MuteState], frozen=True):
    """Replies with the resulting state. Muting a blocked player leaves them blocked."""

    actor: Actor
    other_id: UUID
    state: MuteState
    keeps_block: bool = False
    """With `MuteState.NONE`, undo only a mute."""


class ListMuted(Request[dict[UUID, MuteState]], frozen=True):
    actor: Actor


class Blocks(Struct, frozen=True):
    """One player's blocks, in both directions."""

    blocked: frozenset[UUID] = frozenset()
    blocked_by: frozenset[UUID] = frozenset()

    @property
    def either_way(self) -> frozenset[UUID]:
        return self.blocked | self.blocked_by

    def require_none_with(self, other_id: UUID) -> None:
        if other_id in self.blocked:
            raise Refusal(Reason.BLOCKED_BY_YOU)
        if other_id in self.blocked_by:
            raise Refusal(Reason.BLOCKED)


class GetBlocks(LeafRequest[Blocks], frozen=True):
    player_id: UUID


class ReportMessage(Request[None], frozen=True):
    actor: Actor
    channel: ChatChannel
    message_id: int


class ListReports(Request[list[ReportedMessage]], frozen=True):
    """The reported messages that have waited longest."""

    actor: Actor


class DismissReports(Request[None], frozen=True):
    actor: Actor
    message_id: int


class RemoveMessage(Request[None], frozen=True):
    actor: Actor
    message_id: int


class ReadInbox(Request[list[NotificationInfo]], frozen=True):
    """Newest first. Reading marks them all as seen."""

    actor: Actor


class ExportChatData(Request[dict[str, Any]], frozen=True):
    """All that `chat` keeps about the actor, as plain JSON values."""

    actor: Actor
