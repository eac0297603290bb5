"""The data behind chat's live parts."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from operator import attrgetter
from threading import Lock
from typing import Self
from uuid import UUID

from fliperama import bus
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.chat import (
    EDITS_TOPIC,
    MAX_UNREAD_COUNT,
    ChatChanged,
    ChatMessageInfo,
    ChatOverview,
    ChatPage,
    ChatScope,
    GetChatOverviews,
    InboxChanged,
    NotificationInfo,
    NotificationKind,
    ReadChat,
    ReadRecentChat,
    RecentConversation,
    chat_topic,
)
from fliperama.contracts.lobby import RoomChanged, room_topic
from fliperama.contracts.messages import Refusal
from fliperama.contracts.tournaments.queries import LookUpTournaments
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import Snapshot, Source, Watch
from fliperama.web.names import NAME_CHANGES, Person, PlayerNames, look_up_people, rule_of

NamedNotification = tuple[NotificationInfo, str]


class Recent:
    """The end of one conversation, with its authors."""

    def __init__(self, code: str, conversation: RecentConversation) -> None:
        self.conversation, self.people = conversation, _authors(conversation.messages, code)
        self._code, self._counts = code, Counter(m.author_id for m in conversation.messages)
        self._countable = [message for message in conversation.messages if message.text]
        self._places: defaultdict[UUID, list[int]] = defaultdict(list)
        """Where each author's messages are in `_countable`."""
        for place, message in enumerate(self._countable):
            self._places[message.author_id].append(place)
        self._without: dict[frozenset[UUID], Snapshot[Recent] | None] = {}
        self._lock = Lock()

    @classmethod
    def snapshot(cls, code: str, conversation: RecentConversation) -> "Snapshot[Recent]":
        recent = cls(code, conversation)
        return Snapshot(recent, content=(conversation, recent.people))

    def past_flood_by(self, muted_ids: frozenset[UUID]) -> "Snapshot[Recent] | None":
        """If muted players wrote most of it, the same without them, which reaches further back.

        Otherwise their flood would push everybody else's messages out of sight. It is loaded once
        for all the viewers who have muted the same players.
        """
        if sum(self._counts[who] for who in muted_ids) <= MAX_UNREAD_COUNT // 2:
            return None
        with self._lock:
            if muted_ids not in self._without:
                found = bus.ask(ReadRecentChat(self._code, muted_ids))
                same = [each for each in found if each.key == self.conversation.key]
                self._without[muted_ids] = self.snapshot(self._code, same[0]) if same else None
            return self._without[muted_ids]

    def count_after(self, message_id: int, first_epoch: int, ignored_ids: Iterable[UUID]) -> int:
        """It runs for every viewer after every message, so it does not go through the messages."""
        start = max(
            bisect_right(self._countable, message_id, key=attrgetter("id")),
            bisect_left(self._countable, first_epoch, key=attrgetter("epoch")),
        )
        return len(self._countable) - start - self._count_by(ignored_ids, start)

    def _count_by(self, author_ids: Iterable[UUID], start: int) -> int:
        theirs = (self._places.get(author_id, ()) for author_id in author_ids)
        return sum(len(places) - bisect_left(places, start) for places in theirs)

    def first_epoch_for(self, viewer: Actor | None) -> int | None:
        """The earliest epoch that the viewer may read, or None if they may not read it at all."""
        conversation = self.conversation
        if viewer is None:
            return 0 if conversation.scope is ChatScope.EVERYONE else None
        return 0 if conversation.readers is None else conversation.readers.get(viewer.player_id)


class RecentChat(Source[list[Snapshot[Recent]]], frozen=True):
    """The conversations of a room or a tournament or, with no code, Everyone."""

    code: str = ""
    priority = Priority.WRITE

    def watches(self) -> list[Watch]:
        # Who is in a room, and on which team, decides who may read what.
        members: list[Watch] = [(room_topic(self.code), RoomChanged)] if self.code else []
        return [
            (chat_topic(self.code), ChatChanged),
            (EDITS_TOPIC, ChatChanged),
            NAME_CHANGES,
            *members,
        ]

    def load(self) -> Snapshot[list[Snapshot[Recent]]]:
        found = [Recent.snapshot(self.code, each) for each in bus.ask(ReadRecentChat(self.code))]
        return Snapshot(found, content=list(map(hash, found)))

    def stand_in(self) -> Snapshot[list[Snapshot[Recent]]] | None:
        """While rooms or tournaments are down, the rest of the chat still works."""
        return Snapshot([]) if self.code else None


class OwnChat(Source[tuple[ChatOverview, tuple[NamedNotification, ...]]], frozen=True):
    """A viewer's overview, and their toasts. One of those may be their call to a match."""

    player_id: UUID | None
    priority = Priority.MATCH
    hides_things = loads_together = True
    fresh_s = 60

    @classmethod
    def of(cls, viewer: Actor | None) -> Self:
        return cls(viewer.player_id if viewer else None)

    def watches(self) -> list[Watch]:
        topics = [player_topic(self.player_id)] if self.player_id else []
        return [(topic, kind) for topic in topics for kind in (ChatChanged, InboxChanged)]

    @classmethod
    def load_all(
        cls, sources: Sequence[Self]
    ) -> list[Snapshot[tuple[ChatOverview, tuple[NamedNotification, ...]]]]:
        found = bus.ask(GetChatOverviews(frozenset(filter(None, (s.player_id for s in sources)))))
        named = dict(with_names([toast for each in found.values() for toast in each.toasts]))
        stranger = ChatOverview({}, frozenset(), 0, 0, [])
        overviews = (
            found[source.player_id] if source.player_id else stranger for source in sources
        )
        return [Snapshot((own, tuple((t, named[t]) for t in own.toasts))) for own in overviews]


class OwnPage(Source[tuple[ChatPage, dict[UUID, Person]]], frozen=True):
    """A page that only one viewer sees: a private conversation, older messages, or a search."""

    request: ReadChat
    priority = Priority.WRITE

    def watches(self) -> list[Watch]:
        actor, channel = self.request.actor, self.request.channel
        topics = [player_topic(actor.player_id)] if actor else []
        topics += [] if channel.partner_id else [EDITS_TOPIC]
        members: list[Watch] = [(room_topic(channel.code), RoomChanged)] if channel.code else []
        return [*((topic, ChatChanged) for topic in topics), *members]

    def load(self) -> Snapshot[tuple[ChatPage, dict[UUID, Person]]]:
        page = bus.ask(self.request)
        return Snapshot((page, _authors(page.messages, self.request.channel.code)))


def with_names(notifications: list[NotificationInfo]) -> list[NamedNotification]:
    """Pair each with the name of its tournament, or else of its sender: "" if that is deleted."""
    names = PlayerNames(notification.sender_id for notification in notifications).known
    titles: dict[str, str] = {}
    if codes := frozenset(n.code for n in notifications if n.kind is NotificationKind.TOURNAMENT):
        with suppress(Refusal):
            titles = bus.ask(LookUpTournaments(codes))

    def name_in(notification: NotificationInfo) -> str:
        if notification.kind is NotificationKind.TOURNAMENT:
            return titles.get(notification.code, notification.code)
        return names.get(notification.sender_id, "") if notification.sender_id else ""

    return [(notification, name_in(notification)) for notification in notifications]


def _authors(messages: list[ChatMessageInfo], code: str) -> dict[UUID, Person]:
    quoted = [message.quoted for message in messages if message.quoted]
    return look_up_people((message.author_id for message in messages + quoted), rule_of(code))
