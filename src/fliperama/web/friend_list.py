"""The live parts of the friends page: the viewer's friends, and who else is online."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.game import translatable
from fliperama.contracts.social import (
    PRESENCE_TOPIC,
    FriendList,
    FriendListChanged,
    GetFriendList,
    ListOnline,
    PresenceChanged,
)
from fliperama.web.live.parts import Part, Snapshot, Source, Watch
from fliperama.web.names import NAME_CHANGES, Person, look_up_people

People = dict[UUID, Person]


class FriendRow(NamedTuple):
    list_id: str
    person: Person
    is_online: bool
    add: str
    drop: str
    """This and `add` are the labels of its buttons, before translation. Empty means no button."""


class Online(Source[People], frozen=True):
    def watches(self) -> list[Watch]:
        return [(PRESENCE_TOPIC, PresenceChanged), NAME_CHANGES]

    def load(self) -> Snapshot[People]:
        return Snapshot(look_up_people(bus.ask(ListOnline())))


class OwnFriends(Source[tuple[FriendList, People]], frozen=True):
    actor: Actor
    hides_things = True

    def watches(self) -> list[Watch]:
        return [(player_topic(self.actor.player_id), FriendListChanged)]

    def load(self) -> Snapshot[tuple[FriendList, People]]:
        found = bus.ask(GetFriendList(self.actor))
        return Snapshot((found, look_up_people(found.friends + found.asking + found.asked)))


class Friends(Part, frozen=True):
    """The viewer's friends and requests. It changes only when one of those people comes or goes."""

    template = "web/_friends.html"

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OwnFriends(viewer), Online()] if viewer else []

    def state(self, viewer: Actor | None, own: Any = None, online: Any = None) -> Hashable:
        return own and (own, frozenset(who for who in own.value[1] if who in online.value))

    def context(
        self, state: tuple[Snapshot[tuple[FriendList, People]], frozenset[UUID]] | None
    ) -> dict[str, Any]:
        if state is None:
            return {}
        (own, people), online = state[0].value, state[1]

        def listed(ids: Iterable[UUID], add: str, drop: str) -> list[FriendRow]:
            return _sorted(FriendRow("known", people[i], i in online, add, drop) for i in ids)

        return {
            "asking": listed(own.asking, translatable("Accept"), translatable("Decline")),
            "friends": listed(own.friends, "", translatable("Remove")),
            "asked": listed(own.asked, "", translatable("Withdraw")),
        }


class OthersOnline(Part, frozen=True):
    """One render serves all who have no block. `friends.js` hides the viewer and their friends."""

    template = "web/_friend_list.html"
    gather_s = 0.5

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OwnFriends(viewer), Online()] if viewer else []

    def state(self, viewer: Actor | None, own: Any = None, online: Any = None) -> Hashable:
        return own and (
            online,
            frozenset(who for who in own.value[0].hidden if who in online.value),
        )

    def context(self, state: tuple[Snapshot[People], frozenset[UUID]] | None) -> dict[str, Any]:
        online, hidden = (state[0].value, state[1]) if state else ({}, frozenset())
        ask = translatable("Ask to be friends")
        rows = (FriendRow("other", p, True, ask, "") for p in online.values() if p.id not in hidden)
        return {"heading": _("Also online"), "people": _sorted(rows)}


def _sorted(rows: Iterable[FriendRow]) -> list[FriendRow]:
    return sorted(rows, key=lambda row: (not row.is_online, row.person.name.casefold()))
