import pytest

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.career import Play
from fliperama.contracts.lobby import ChangeOptions, OpenRoom, SeatBot, StartMatch
from fliperama.contracts.matches import GetMatch, MatchKind, Occupant
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import GetBoard, GetProgress
from fliperama.games.pong import GAME
from fliperama.services.matches import ai_matches, store
from tests.services.stats.results import member, played


def challenge(actor, rival, kind=MatchKind.AI):
    room = bus.ask(OpenRoom(actor, "pong", "ladder", {"rival": rival}, kind, "easy"))
    outbox.relay()
    return room


def win(actor, room):
    fixture = bus.ask(GetMatch(actor, room.match_id)).fixture
    setup = GAME.set_up("ladder", fixture.options, (0, 0))
    store.finish_unseen(room.match_id, ai_matches.play_bots(GAME, setup, 1, ["hard", "snooze"]))
    outbox.relay()
    return fixture


def test_beating_a_rival_saves_its_stars_and_opens_the_next(guest):
    ana = guest()
    with pytest.raises(Refusal) as refused:
        challenge(ana, 1)
    assert refused.value.reason is Reason.LOCKED
    assert win(ana, challenge(ana, 0)).occupants[1] == Occupant(bot_level="snooze")
    assert bus.ask(GetProgress(ana.player_id))["pong"]["stars.snooze"] & 1
    assert challenge(ana, 1).seats[1].occupant == Occupant(bot_level="ruler")


def test_a_rival_cannot_be_swapped_for_a_friend_or_a_weaker_one(guest):
    ana = guest()
    for kind in (MatchKind.ONLINE, MatchKind.LOCAL):
        with pytest.raises(Refusal):
            challenge(ana, 0, kind)
    win(ana, room := challenge(ana, 0))
    bus.ask(ChangeOptions(ana, room.code, {"rival": 1}))
    with pytest.raises(Refusal):
        bus.ask(SeatBot(ana, room.code, 1, "easy"))
    assert bus.ask(StartMatch(ana, room.code)).seats[1].occupant == Occupant(bot_level="ruler")


def test_stars_from_different_wins_add_up_and_a_loss_earns_none():
    def stars(*plays):
        progress = {}
        for rank, misses, slices in plays:
            figures = {"misses": misses, "slices": slices}
            progress = GAME.career.record(progress, Play("ladder", {"rival": 1}, rank, figures))
        return GAME.career.overview(progress)["stars"]

    assert [stars((2, 0, 9)), stars((1, 2, 3)), stars((1, 1, 0), (1, 2, 4), (2, 3, 0))] == [0, 1, 3]


def test_the_rally_board_has_each_players_best_without_assists(database):
    ana, bia = member("ana").actor, member("bia").actor
    for seed in range(3):
        played(ana, mode="rally", seed=seed)
    played(bia, mode="rally", options={"paddle_percent": 200})
    (place,) = bus.ask(GetBoard(ana, "pong", "rally")).places
    best = bus.ask(GetProgress(ana.player_id))["pong"]["rally"]
    assert (place.player_id, place.value) == (ana.player_id, best)
