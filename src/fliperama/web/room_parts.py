"""The live parts of a room's page: its seats and settings, and the people who wait or watch."""

import json
from collections.abc import Hashable
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import translatable
from fliperama.contracts.lobby import (
    GetRoom,
    ListInvitations,
    RoomChanged,
    RoomInfo,
    RoomStage,
    room_topic,
)
from fliperama.contracts.matches import AbsenceRule, MatchKind
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import Refusal
from fliperama.contracts.social import InvitationStatus
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.parts import OUTAGES, Code, Part, Snapshot, Source, Watch
from fliperama.web.material import material_on_offer
from fliperama.web.names import NAME_CHANGES, Person, PlayerNames, look_up_people
from fliperama.web.options import option_fields

ANSWERS = {
    InvitationStatus.PENDING: translatable("invited"),
    InvitationStatus.ACCEPTED: translatable("accepted"),
    InvitationStatus.DECLINED: translatable("declined"),
    InvitationStatus.EXPIRED: translatable("did not answer in time"),
    InvitationStatus.FULL: translatable("accepted, but found no seat"),
    InvitationStatus.CANCELLED: translatable("no longer invited"),
}


Table = tuple[RoomInfo, dict[UUID, Person]]
"""A room without its lists of members, and the people in its seats."""


class RoomView:
    """A room with its people. `table` stays equal while spectators come and go."""

    def __init__(self, room: RoomInfo, people: dict[UUID, Person]) -> None:
        self.room, self.people = room, people
        self.members, self.queued = set(room.members), set(room.queue)
        self.seats = {s.occupant.player_id: n for n, s in enumerate(room.seats) if s.occupant}
        seated = {who: people[who] for who in self.seats if who}
        self.table: Snapshot[Table] = Snapshot((replace(room, members=(), queue=()), seated))

    def place_of(self, viewer: Actor | None) -> "Place":
        if viewer is None:
            return Place(self.table, None, False, False, False)
        me = viewer.player_id
        flags = me == self.room.host_id, me in self.members, me in self.queued
        return Place(self.table, self.seats.get(me), *flags)


class Place(NamedTuple):
    """How a viewer stands to a room. All its spectators have the same place."""

    table: Snapshot[Table]
    seat: int | None
    is_host: bool
    is_member: bool
    is_queued: bool

    def context(self, after: UUID | None) -> dict[str, Any]:
        """`after` is the match that the page has seen. It leads its viewer to any later one."""
        room, people = self.table.value
        game, occupants = find_game(room.game), [seat.occupant for seat in room.seats]
        mode, names = (
            game.mode(room.mode),
            PlayerNames.among(people).of_seats(game, room.kind, occupants),
        )
        faces = [people[who.player_id].avatar if who and who.player_id else "" for who in occupants]
        is_new = room.stage is RoomStage.PLAYING and room.match_id != after
        return {
            **self._asdict(),
            "room": room,
            "game": game,
            "mode": mode,
            "seats": list(zip(room.seats, mode.seat_labels, names, faces, strict=True)),
            "my_seat": None if self.seat is None else room.seats[self.seat],
            "challengers": [n for s, n in zip(room.seats, names, strict=True) if s.wants_rematch],
            "opens_match": is_new and (self.is_member or self.seat is not None),
        }


class OneRoom(Source[RoomView], frozen=True):
    code: str
    priority = Priority.MATCH

    def watches(self) -> list[Watch]:
        return [(room_topic(self.code), RoomChanged), NAME_CHANGES]

    def load(self) -> Snapshot[RoomView]:
        room = bus.ask(GetRoom(self.code))
        people = look_up_people([*room.members, *room.player_ids])
        return Snapshot(RoomView(room, people), content=(room, people))


class HostOptions(NamedTuple):
    """What only the host sees."""

    invited: tuple[tuple[str, InvitationStatus], ...] = ()
    offered: Snapshot[list[MaterialRef]] = Snapshot([])
    """As a snapshot, because a state must be hashable, and material is not."""


class RoomPanel(Part, frozen=True):
    code: Code
    after: UUID | None = None
    is_banned: bool = False
    """A banned visitor has no login, but is not offered a seat as other strangers are."""
    template = "web/_room.html"
    priority = Priority.MATCH

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OneRoom(self.code)]

    def state(self, viewer: Actor | None, view: Snapshot[RoomView]) -> Hashable:
        room, place = view.value.room, view.value.place_of(viewer)
        may_play = viewer.role >= Role.PLAYER if viewer else not self.is_banned
        is_hosting = place.is_host and room.kind is MatchKind.ONLINE
        return (
            place,
            may_play,
            _host_options(viewer, room) if viewer and is_hosting else HostOptions(),
        )

    def context(self, state: tuple[Place, bool, HostOptions]) -> dict[str, Any]:
        place, may_play, host = state
        context = place.context(self.after)
        room, offered = context["room"], [*host.offered.value]
        offered += filter(None, [room.material])
        fields = option_fields(context["game"], context["mode"], room.options, offered)
        unused = {each.id for each in context["mode"].options if not each.applies(room.options)}
        fields = [field for field in fields if field["name"] not in unused]
        fields += _rule_fields(room) if room.kind is MatchKind.ONLINE else []
        return context | {
            "may_play": may_play,
            "invited": [(name, _(ANSWERS[answer])) for name, answer in host.invited],
            "fields": fields,
            "stored": json.dumps({field["name"]: str(field["value"]) for field in fields}),
        }


class MemberRow(NamedTuple):
    person: Person
    heading: str
    code: str
    is_removable: bool


class RoomPeople(Part, frozen=True):
    code: Code
    template = "web/_people.html"
    gather_s = 0.3

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [OneRoom(self.code)]

    def state(self, viewer: Actor | None, view: Snapshot[RoomView]) -> Hashable:
        return view, viewer is not None and viewer.player_id == view.value.room.host_id

    def context(self, state: tuple[Snapshot[RoomView], bool]) -> dict[str, Any]:
        view, is_host = state[0].value, state[1]
        room = view.room
        watchers = [i for i in room.members if i not in view.seats and i not in view.queued]
        lists = [
            (
                heading,
                [
                    MemberRow(view.people[i], heading, room.code, is_host and i != room.host_id)
                    for i in ids
                ],
            )
            for heading, ids in ((_("Next to play"), room.queue), (_("Watching"), watchers))
            if ids
        ]
        return {"lists": lists}


def _host_options(host: Actor, room: RoomInfo) -> HostOptions:
    """A room has one host, so asking here costs one viewer's requests for each change."""
    try:
        invited = bus.ask(ListInvitations(host, room.code))
    except Refusal as refusal:
        if refusal.reason in OUTAGES:
            raise
        invited = []  # The host has just changed, and the room's update follows.
    names = PlayerNames(player_id for player_id, _answer in invited)
    may_choose = (
        room.stage is RoomStage.OPEN and find_game(room.game).mode(room.mode).material_option
    )
    return HostOptions(
        tuple((names.of(player_id), answer) for player_id, answer in invited),
        Snapshot([*material_on_offer(host, room.sharing_ids)] if may_choose else []),
    )


def _rule_fields(room: RoomInfo) -> list[dict[str, object]]:
    rules = room.rules
    absences = [(AbsenceRule.FORFEIT, _("They forfeit"))]
    on_absence = AbsenceRule.FORFEIT if rules.is_rated else rules.on_absence
    if not rules.is_rated:
        absences.append((AbsenceRule.SUBSTITUTE, _("A substitute plays")))
        absences.append((AbsenceRule.CANCEL, _("Cancel the match")))
    fields = [
        ("is_public", _("Room"), [(0, _("Private")), (1, _("Public"))], int(rules.is_public)),
        ("is_rated", _("Stakes"), [(0, _("Casual")), (1, _("Rated"))], int(rules.is_rated)),
        ("on_absence", _("If someone stays away"), absences, on_absence),
    ]
    return [
        {"id": name, "name": name, "label": label, "choices": choices, "value": value}
        for name, label, choices, value in fields
    ]
