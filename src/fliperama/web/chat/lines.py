"""The live parts that show a conversation's messages."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Annotated, Any, NamedTuple
from uuid import UUID

from msgspec import Meta

from fliperama import bus
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.chat import (
    MAX_SEARCH_LENGTH,
    MESSAGES_PER_PAGE,
    ChatChannel,
    ChatMessageInfo,
    ChatPage,
    ChatScope,
    MarkRead,
    ReadChat,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.work_queue import Priority, work_queue
from fliperama.web.chat.addresses import conversation_url
from fliperama.web.chat.sources import OwnChat, OwnPage, Recent, RecentChat
from fliperama.web.live.batches import Batches
from fliperama.web.live.parts import Number, OptionalCode, Part, Snapshot, Source
from fliperama.web.names import Person

MARK_READ_EVERY_S, BUSY_MARK_READ_EVERY_S = 2, 8


class Reader(NamedTuple):
    """What about a viewer changes the buttons on a line. Their own lines are marked by script."""

    has_login: bool
    is_staff: bool
    is_admin: bool

    @classmethod
    def of(cls, viewer: Actor | None) -> "Reader":
        role = viewer.role if viewer else Role.SPECTATOR
        return cls(viewer is not None, role >= Role.GM, role >= Role.ADMIN)


class ChatLine(NamedTuple):
    message: ChatMessageInfo
    author: Person
    quoted_author: Person | None
    reader: Reader
    path: str
    room: str
    is_private: bool


class LatestView(NamedTuple):
    """Most viewers have muted none of the recent authors, and so share one view."""

    recent: Snapshot[Recent]
    reader: Reader
    muted_ids: frozenset[UUID]
    first_epoch: int


class LatestLines(Part, frozen=True):
    """The latest page of a conversation that is not private."""

    scope: ChatScope
    room: OptionalCode = ""
    template = "chat/_messages.html"
    priority = Priority.WRITE

    @property
    def channel(self) -> ChatChannel:
        return ChatChannel(self.scope, "" if self.scope is ChatScope.EVERYONE else self.room)

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OwnChat.of(viewer), RecentChat(self.channel.code)]

    def state(self, viewer: Actor | None, own: Any, chat: Any) -> Hashable:
        recent, first_epoch = self._readable(viewer, chat)
        muted_ids = own.value[0].muted_ids
        recent = recent.value.past_flood_by(muted_ids) or recent
        return LatestView(
            recent, Reader.of(viewer), muted_ids.intersection(recent.value.people), first_epoch
        )

    def context(self, view: LatestView) -> dict[str, Any]:
        people = view.recent.value.people
        return _context(_page_of(view), people, view.reader, self.channel, self.room)

    def shown(self, viewer: Actor | None, own: Any, chat: Any) -> None:
        conversation = self._readable(viewer, chat)[0].value.conversation
        latest_id = conversation.messages[-1].id if conversation.messages else 0
        if viewer and own.value[0].last_read.get(conversation.key, 0) < latest_id:
            _read.add(conversation.key, (viewer.player_id, latest_id))

    def _readable(
        self, viewer: Actor | None, chat: Snapshot[list[Snapshot[Recent]]]
    ) -> tuple[Snapshot[Recent], int]:
        for recent in chat.value:
            first_epoch = recent.value.first_epoch_for(viewer)
            if recent.value.conversation.scope is self.scope and first_epoch is not None:
                return recent, first_epoch
        raise Refusal(Reason.NO_SUCH_CONVERSATION)


class OwnLines(Part, frozen=True):
    """A private conversation, a page of older messages, or the results of a search."""

    scope: ChatScope
    room: OptionalCode = ""
    partner_id: UUID | None = None
    before: Number = 0
    search: Annotated[str, Meta(max_length=MAX_SEARCH_LENGTH)] = ""
    template = "chat/_messages.html"
    priority = Priority.WRITE

    @property
    def channel(self) -> ChatChannel:
        has_code = self.scope not in (ChatScope.EVERYONE, ChatScope.PRIVATE)
        partner_id = self.partner_id if self.scope is ChatScope.PRIVATE else None
        return ChatChannel(self.scope, self.room if has_code else "", partner_id)

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OwnPage(ReadChat(viewer, self.channel, self.before, self.search))]

    def state(self, viewer: Actor | None, page: Any) -> Hashable:
        return Reader.of(viewer), page

    def context(self, state: tuple[Reader, Snapshot[Any]]) -> dict[str, Any]:
        reader, (page, people) = state[0], state[1].value
        return _context(page, people, reader, self.channel, self.room, self.search)


def _page_of(view: LatestView) -> ChatPage:
    hiding, messages = (view.muted_ids, view.first_epoch), view.recent.value.conversation.messages
    visible = [message for message in messages if message.is_visible(*hiding)]
    page = [message.as_seen(*hiding) for message in visible[-MESSAGES_PER_PAGE:]]
    return ChatPage(page, older=page[0].id if len(visible) > len(page) else None, newer=None)


def _context(
    page: ChatPage,
    people: dict[UUID, Person],
    reader: Reader,
    channel: ChatChannel,
    room: str,
    search: str = "",
) -> dict[str, Any]:
    def page_url(before: int | None) -> str:
        return "" if before is None else conversation_url(channel, room, search, before)

    common = reader, conversation_url(channel), room, channel.scope is ChatScope.PRIVATE
    lines = [
        ChatLine(m, people[m.author_id], people[m.quoted.author_id] if m.quoted else None, *common)
        for m in page.messages
    ]
    return {
        "lines": lines,
        "older": page_url(page.older),
        "newer": page_url(page.newer),
        "search": search,
    }


async def _mark_read(key: str, seen: list[tuple[UUID, int]]) -> float:
    readers: defaultdict[int, set[UUID]] = defaultdict(set)
    for player_id, message_id in dict(sorted(seen, key=lambda pair: pair[1])).items():
        readers[message_id].add(player_id)

    def mark() -> None:
        for message_id, player_ids in readers.items():
            bus.ask(MarkRead(key, message_id, frozenset(player_ids)))

    await work_queue().run(Priority.READ, "read markers", mark)
    return BUSY_MARK_READ_EVERY_S if work_queue().is_busy else MARK_READ_EVERY_S


_read = Batches(_mark_read)
