"""Messages between players, and notifications."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Leaf, Reason, Refusal, Request, Update

LONGEST_MESSAGE = 500
LONGEST_SEARCH = 100
MOST_COUNTED = 100
"""Unread messages are counted no further than this."""


class Scope(StrEnum):
    EVERYONE = "everyone"
    ROOM = "room"
    TEAM = "team"
    TOURNAMENT = "tournament"
    PRIVATE = "private"


class Channel(Struct, frozen=True):
    """A conversation as one player names it: "my team in this room", "me and that player"."""

    scope: Scope
    code: str = ""
    partner_id: UUID | None = None


class Line(Struct, frozen=True):
    id: int
    author_id: UUID
    text: str
    """Empty if an admin has removed the message."""
    sent_at: datetime
    quoted: "Line | None" = None


class Transcript(Struct, frozen=True):
    lines: list[Line]
    """Oldest first."""
    older: int | None
    newer: int | None
    """Each is the `before` of the neighbouring page. The latest page's is 0."""


class Silence(StrEnum):
    NONE = "none"
    MUTED = "muted"
    BLOCKED = "blocked"


class Complaint(Struct, frozen=True):
    line: Line
    """The text of a team's message is left out: the admin may be on the other team."""
    scope: Scope
    reporter_ids: list[UUID]


class News(StrEnum):
    """What a notification tells of. The comments say what its subject is."""

    MESSAGE = "message"  # The sender.
    INVITATION = "invitation"  # The invitation. Its detail is an `Answer`.
    ANSWER = "answer"  # The same, for the host.
    FRIENDSHIP = "friendship"  # The asker.
    REPORT = "report"  # The message.
    TOURNAMENT = "tournament"  # The tournament, or a call in it. Its detail is a `Headline`.


class Notification(Struct, frozen=True):
    """Ids only, so that it is worded in the reader's language and with today's names."""

    id: int
    kind: News
    subject: str
    sender_id: UUID | None
    code: str
    detail: str
    sent_at: datetime
    is_new: bool


class Overview(Struct, frozen=True):
    unread: dict[Scope, int]
    """Has only the scopes that are open to the actor."""
    topics: list[str]
    unseen: int
    """How many notifications are new."""
    toasts: list[Notification]


class EveryoneChatChanged(Update, frozen=True):
    """Apart from `ChatChanged` because it reaches every page, which must not all rush to fetch."""


class ChatChanged(Update, frozen=True):
    pass


class InboxChanged(Update, frozen=True):
    pass


class ReportsChanged(Update, frozen=True):
    pass


REPORTS_TOPIC = "chat.reports"


class ReadChat(Request[Transcript], frozen=True):
    """Reading the latest page, unless it is a search, marks the conversation as read."""

    actor: Actor | None
    channel: Channel
    before: int = 0
    search: str = ""


class SendMessage(Request[int], frozen=True):
    actor: Actor
    channel: Channel
    text: str
    reply_to: int | None = None


class GetOverview(Request[Overview], frozen=True):
    """The code is that of the room or tournament which the page shows, if any."""

    actor: Actor | None
    code: str = ""


class ListPartners(Request[dict[UUID, int]], frozen=True):
    """The unread count of each private conversation, the latest first."""

    actor: Actor


class SetSilence(Request[Silence], frozen=True):
    """Replies with what holds afterwards. Muting a blocked player leaves them blocked."""

    actor: Actor
    other_id: UUID
    silence: Silence
    keeps_block: bool = False
    """With `Silence.NONE`, undo only a mute."""


class ListSilenced(Request[dict[UUID, Silence]], frozen=True):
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


class GetBlocks(Leaf[Blocks], frozen=True):
    player_id: UUID


class ReportMessage(Request[None], frozen=True):
    actor: Actor
    channel: Channel
    message_id: int


class ListReports(Request[list[Complaint]], frozen=True):
    """Those that have waited longest."""

    actor: Actor


class DismissReports(Request[None], frozen=True):
    actor: Actor
    message_id: int


class RemoveMessage(Request[None], frozen=True):
    actor: Actor
    message_id: int


class ReadInbox(Request[list[Notification]], frozen=True):
    """Newest first. Afterwards none of them is new."""

    actor: Actor


class ExportChatData(Request[dict[str, Any]], frozen=True):
    """All that `chat` keeps about the actor, as plain JSON values."""

    actor: Actor
