"""The live part of the friends page: the viewer's friends, and who else is online."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple
from uuid import UUID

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
from fliperama.web.names import Person, look_up_people

People = dict[UUID, Person]


class FriendRow(NamedTuple):
    person: Person
    is_online: bool
    add: str
    drop: str
    """This and `add` are the labels of its buttons, before translation. Empty means no button."""


class Online(Source[People], frozen=True):
    def watches(self) -> list[Watch]:
        return [(PRESENCE_TOPIC, PresenceChanged)]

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
    """Each viewer's list differs, but a row is rendered once for all of them."""

    template = "web/_friends.html"
    gather_s = 0.5

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OwnFriends(viewer), Online()] if viewer else []

    def state(self, viewer: Actor | None, *snapshots: Any) -> Hashable:
        return viewer and (viewer.player_id, *snapshots)

    def context(
        self, state: tuple[UUID, Snapshot[tuple[FriendList, People]], Snapshot[People]] | None
    ) -> dict[str, Any]:
        if state is None:
            return {}
        me, (own, known), online = state[0], state[1].value, state[2].value

        def listed(ids: Iterable[UUID], add: str = "", drop: str = "") -> list[FriendRow]:
            rows = (FriendRow(known.get(i) or online[i], i in online, add, drop) for i in ids)
            return sorted(rows, key=lambda row: (not row.is_online, row.person.name.casefold()))

        others = online.keys() - {me, *known, *own.hidden}
        return {
            "asking": listed(own.asking, translatable("Accept"), translatable("Decline")),
            "friends": listed(own.friends, drop=translatable("Remove")),
            "asked": listed(own.asked, drop=translatable("Withdraw")),
            "others": listed(others, add=translatable("Ask to be friends")),
        }
