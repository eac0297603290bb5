from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.lobby import (
    AskRematch,
    ChangeOptions,
    GetRoom,
    JoinRoom,
    LeaveRoom,
    ListMyRooms,
    OpenRoom,
    RoomStage,
    RuleChanges,
    StartMatch,
)
from fliperama.contracts.matches import GetMatch, MatchKind, MatchStarted
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.lobby import rooms
from fliperama.services.lobby.models import Room
from fliperama.services.matches import store
from fliperama.services.matches.models import Match


def open_room(actor, kind=MatchKind.ONLINE, level=None, **options):
    return bus.ask(OpenRoom(actor, "pong", "duel", options, kind, level))


def refusal_of(request):
    try:
        bus.ask(request)
    except Refusal as refusal:
        return refusal.reason
    return None


def settled(code):
    outbox.relay()
    return bus.ask(GetRoom(code))


@pytest.fixture
def pair(guest):
    host, friend = guest(), guest()
    return host, friend, bus.ask(JoinRoom(friend, open_room(host).code)).code


def test_only_the_host_sets_options_and_starts_and_only_when_both_are_seated(guest):
    host, friend = guest(), guest()
    code = open_room(host).code
    assert refusal_of(StartMatch(host, code)) is Reason.SEATS_EMPTY
    bus.ask(JoinRoom(friend, code))
    assert refusal_of(StartMatch(friend, code)) is Reason.NOT_HOST
    assert refusal_of(ChangeOptions(friend, code, {"points": 1})) is Reason.NOT_HOST
    bus.ask(ChangeOptions(host, code, {"points": 21}))
    bus.ask(StartMatch(host, code))
    room = settled(code)
    assert room.stage is RoomStage.PLAYING
    assert bus.ask(GetMatch(friend, room.match_id)).fixture.options == {"points": 21, "speed": 1}


@pytest.mark.postgresql
def test_two_clicks_on_start_make_one_match(pair):
    host, _, code = pair
    bus.ask(StartMatch(host, code))
    bus.ask(StartMatch(host, code))
    outbox.relay()
    assert Match.objects.count() == 1


@pytest.mark.postgresql
def test_of_many_racing_for_the_last_seat_exactly_one_gets_it(guest):
    def join(actor):
        try:
            return refusal_of(JoinRoom(actor, code))
        finally:
            connection.close()

    code = open_room(guest()).code
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(join, [guest() for _ in range(8)]))
    assert (answers.count(None), answers.count(Reason.ROOM_FULL)) == (1, 7)


@pytest.mark.parametrize("options", [{"points": 0}, {"points": 22}, {"speed": 3}, {"cheat": 1}])
def test_options_that_the_game_does_not_offer_are_refused(guest, options):
    assert (
        refusal_of(OpenRoom(guest(), "pong", "duel", options, MatchKind.LOCAL))
        is Reason.BAD_OPTIONS
    )
    assert not Room.objects.exists()


def test_the_other_player_takes_over_from_a_host_who_leaves_and_the_last_one_out_closes(pair):
    host, friend, code = pair
    bus.ask(LeaveRoom(host, code))
    assert settled(code).host_id == friend.player_id
    bus.ask(LeaveRoom(friend, code))
    assert refusal_of(GetRoom(code)) is Reason.NO_SUCH_ROOM


def test_a_rematch_starts_when_both_have_asked_for_the_same_terms(pair):
    host, friend, code = pair
    assert bus.ask(AskRematch(friend, code)).stage is RoomStage.OPEN
    bus.ask(ChangeOptions(host, code, {"points": 21}))
    assert bus.ask(AskRematch(host, code)).stage is RoomStage.OPEN
    assert bus.ask(AskRematch(friend, code)).stage is RoomStage.STARTING


def test_a_player_who_abandons_a_match_loses_their_seat_and_a_late_event_changes_nothing(pair):
    host, _, code = pair
    match_id = bus.ask(StartMatch(host, code)).match_id
    outbox.relay()
    store.cancel(match_id, gone=(1,))
    with transaction.atomic():
        bus.publish(MatchStarted(match_id))
    room = settled(code)
    assert (room.stage, room.seats[1].occupant) == (RoomStage.OPEN, None)


def test_a_match_that_is_refused_opens_its_room_again(pair):
    host, _, code = pair
    Room.objects.update(options={"points": 99})
    bus.ask(StartMatch(host, code))
    assert (settled(code).stage, Match.objects.count()) == (RoomStage.OPEN, 0)


def test_a_hosts_unused_rooms_make_way_but_running_matches_do_not(guest):
    host = guest()
    unused = open_room(host).code
    for _ in range(20):
        open_room(host, MatchKind.AI, "easy")
    assert refusal_of(GetRoom(unused)) is Reason.NO_SUCH_ROOM
    assert refusal_of(OpenRoom(host, "pong", "duel", {}, MatchKind.LOCAL)) is Reason.TOO_MANY_ROOMS
    assert len(bus.ask(ListMyRooms(host))) == 20


def test_idle_rooms_close(guest):
    idle, fresh = open_room(guest()).code, open_room(guest()).code
    Room.objects.filter(code=idle).update(changed_at=timezone.now() - timedelta(hours=7))
    rooms.close_idle_rooms()
    assert [room.code for room in Room.objects.all()] == [fresh]


def test_a_room_that_goes_public_does_not_name_its_private_match(pair):
    host, _, code = pair
    Room.objects.update(match_id=uuid4())
    assert bus.ask(ChangeOptions(host, code, {}, RuleChanges(is_public=False))).match_id
    assert bus.ask(ChangeOptions(host, code, {}, RuleChanges(is_public=True))).match_id is None


def test_a_change_leaves_the_other_options_and_rules_as_they_are(guest):
    host = guest()
    code = open_room(host, points=21).code
    bus.ask(ChangeOptions(host, code, {}, RuleChanges(is_public=True)))
    room = bus.ask(ChangeOptions(host, code, {"ball_percent": 75}, RuleChanges(is_rated=False)))
    assert (room.options["points"], room.rules.is_public) == (21, True)
    assert "ball_percent" not in bus.ask(ChangeOptions(host, code, {"ball_percent": 100})).options


def test_a_change_that_overtakes_another_is_not_undone_by_it(guest, monkeypatch):
    host = guest()
    code, for_room = open_room(host).code, rooms.material.for_room

    def overtaken(*arguments):
        monkeypatch.undo()
        bus.ask(ChangeOptions(host, code, {"points": 21}))
        return for_room(*arguments)

    monkeypatch.setattr(rooms.material, "for_room", overtaken)
    options = bus.ask(ChangeOptions(host, code, {"ball_percent": 75})).options
    assert (options["points"], options["ball_percent"]) == (21, 75)
