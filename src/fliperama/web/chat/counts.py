"""The live parts that show how many messages a viewer has not read."""

from collections.abc import Hashable
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.chat import (
    MAX_UNREAD_COUNT,
    ChatChanged,
    ChatOverview,
    ChatScope,
    InboxChanged,
    ListPrivateChats,
)
from fliperama.contracts.game import translatable
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import NIGHT_CODE_LENGTH
from fliperama.web.chat.addresses import tab_url
from fliperama.web.chat.sources import OwnChat, Recent, RecentChat
from fliperama.web.live.parts import OptionalCode, Part, Snapshot, Source, Watch
from fliperama.web.names import Person, look_up_people

GATHER_S, BUSY_GATHER_S = 0.7, 3
"""Every message changes the count on every page, so counts are sent less often than messages."""
SCOPE_TITLES = {
    ChatScope.EVERYONE: translatable("Everyone"),
    ChatScope.ROOM: translatable("Room"),
    ChatScope.TEAM: translatable("Team"),
    ChatScope.TOURNAMENT: translatable("Tournament"),
    ChatScope.PRIVATE: translatable("Private"),
}


class UnreadCount(Part, frozen=True):
    """The total on the chat button."""

    room: OptionalCode = ""
    reading: ChatScope | None = None
    """The conversation that is on the screen. It has nothing unread, though its marker lags."""
    template = "chat/_count.html"
    gather_s = GATHER_S
    busy_gather_s = BUSY_GATHER_S

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return _sources(viewer, self.room)

    def state(self, viewer: Actor | None, own: Any, *chats: Any) -> Hashable:
        return badge(sum(_unread(viewer, own.value[0], chats, self.reading).values()))


class ChatTab(NamedTuple):
    scope: ChatScope
    unread: str
    is_selected: bool
    room: str

    @property
    def title(self) -> str:
        is_night = self.scope is ChatScope.TOURNAMENT and len(self.room) == NIGHT_CODE_LENGTH
        return _("Night") if is_night else _(SCOPE_TITLES[self.scope])

    @property
    def url(self) -> str:
        return tab_url(self.scope, self.room)


class ChatTabs(Part, frozen=True):
    """A tab for each conversation that the viewer may read, with its count."""

    scope: ChatScope
    room: OptionalCode = ""
    reading: ChatScope | None = None
    template = "chat/_tabs.html"
    gather_s = GATHER_S
    busy_gather_s = BUSY_GATHER_S

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        if not self.room and self.scope not in (ChatScope.EVERYONE, ChatScope.PRIVATE):
            raise Refusal(Reason.NO_SUCH_CONVERSATION)
        return _sources(viewer, self.room)

    def state(self, viewer: Actor | None, own: Any, *chats: Any) -> Hashable:
        unread = {self.scope: 0, **_unread(viewer, own.value[0], chats, self.reading)}
        return tuple((scope, badge(unread[scope])) for scope in SCOPE_TITLES if scope in unread)

    def context(self, state: tuple[tuple[ChatScope, str], ...]) -> dict[str, Any]:
        return {
            "tabs": [
                ChatTab(scope, count, scope is self.scope, self.room) for scope, count in state
            ]
        }


class Partners(Source[list[tuple[Person, str]]], frozen=True):
    """Those with whom a player has a private conversation, with the unread count of each."""

    actor: Actor | None

    def watches(self) -> list[Watch]:
        topics = [player_topic(self.actor.player_id)] if self.actor else []
        return [(topic, kind) for topic in topics for kind in (ChatChanged, InboxChanged)]

    def load(self) -> Snapshot[list[tuple[Person, str]]]:
        unread: dict[UUID, int] = bus.ask(ListPrivateChats(self.actor)) if self.actor else {}
        people = look_up_people(unread)
        return Snapshot([(people[who], badge(count)) for who, count in unread.items()])


class PartnerList(Part, frozen=True):
    room: OptionalCode = ""
    template = "chat/_partner_list.html"

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [Partners(viewer)]


def badge(count: int) -> str:
    return f"{MAX_UNREAD_COUNT - 1}+" if count >= MAX_UNREAD_COUNT else str(count or "")


def _sources(viewer: Actor | None, room: str) -> list[Source[Any]]:
    return [OwnChat.of(viewer), RecentChat(), *([RecentChat(room)] if room and viewer else [])]


def _unread(
    viewer: Actor | None,
    own: ChatOverview,
    chats: tuple[Snapshot[list[Snapshot[Recent]]], ...],
    reading: ChatScope | None,
) -> dict[ChatScope, int]:
    """The count of each conversation that the viewer may read."""
    if viewer is None:
        return {ChatScope.EVERYONE: 0}
    unread, ignored = {ChatScope.PRIVATE: own.unread_private}, (viewer.player_id, *own.muted_ids)
    for recent in (each.value for chat in chats for each in chat.value):
        if (first_epoch := recent.first_epoch_for(viewer)) is None:
            continue
        if further_back := recent.past_flood_by(own.muted_ids):
            recent = further_back.value
        scope, last_read = recent.conversation.scope, own.last_read.get(recent.conversation.key, 0)
        unread[scope] = (
            0 if scope is reading else recent.count_after(last_read, first_epoch, ignored)
        )
    return unread
