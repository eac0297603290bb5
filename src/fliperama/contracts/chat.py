"""The requests and updates of the `chat` service: conversations, mutes and notifications."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import LeafRequest, Reason, Refusal, Request, Update

MAX_MESSAGE_LENGTH = 500
MAX_SEARCH_LENGTH = 100
MAX_UNREAD_COUNT = 100
"""Counting unread messages stops here."""


class ChatScope(StrEnum):
    """The kinds of conversation, by who can read them."""

    EVERYONE = "everyone"
    ROOM = "room"
    TEAM = "team"
    TOURNAMENT = "tournament"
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
    quoted: "ChatMessageInfo | None" = None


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


class ChatOverview(Struct, frozen=True):
    """What the chat bar on every page shows, and the topics that keep it current."""

    unread: dict[ChatScope, int]
    """Has only the scopes that the actor may read."""
    topics: list[str]
    unseen: int
    """How many notifications are new."""
    toasts: list[NotificationInfo]


class EveryoneChatChanged(Update, frozen=True):
    """Separate from `ChatChanged` because it reaches every page, so pages delay their fetch."""


class ChatChanged(Update, frozen=True):
    pass


class InboxChanged(Update, frozen=True):
    pass


class ReportsChanged(Update, frozen=True):
    pass


REPORTS_TOPIC = "chat.reports"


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


class GetChatOverview(Request[ChatOverview], frozen=True):
    """The code is that of the room or tournament which the page shows, if any."""

    actor: Actor | None
    code: str = ""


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
