import signal
import time
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from fliperama.contracts.replay import play_back, read_replay
from fliperama.contracts.sockets import CloseCode
from tests.match_socket import MatchSocket
from tools.harness.arcade import Visitor, start_online_match


class Duel:
    def __init__(self, arcade):
        self.arcade, self.visitors = arcade, (Visitor(arcade), Visitor(arcade))
        self.id = start_online_match(*self.visitors, "pong", points=21, speed=2)

    def sit(self, seat):
        client = MatchSocket(self.arcade, self.id, self.visitors[seat].ticket(self.id))
        client.say("ready")
        return client

    def begin(self):
        left, right = self.sit(0), self.sit(1)
        for client in (left, right):
            client.hear("status", "running")
        return left, right


def test_an_input_is_acknowledged_and_relayed_with_the_stamp_that_was_applied(arcade):
    left, right = Duel(arcade).begin()
    left.say("act", 7, 0, 10**6, 1234)
    _, sequence, *applied = left.hear("ack")
    assert (sequence, applied[0], applied[2]) == (7, 0, 1234)
    assert applied[1] < 10**4
    assert right.hear("relay")[1:] == applied


BAD_FRAMES = {
    "not JSON": (["{"], CloseCode.MALFORMED),
    "unknown": (['["score", 21]'], CloseCode.MALFORMED),
    "too short": (['["act", 1]'], CloseCode.MALFORMED),
    "a fraction": (['["act", 1, 0, 0.5, 0]'], CloseCode.MALFORMED),
    "off the court": (['["act", 1, 0, 0, 54002]'], CloseCode.MALFORMED),
    "deeply nested": (["[" * 1000], CloseCode.MALFORMED),
    "binary": ([b'["ready"]'], CloseCode.MALFORMED),
    "another seat": (['["act", 1, 1, 0, 0]'], CloseCode.NOT_YOUR_SEAT),
    "oversized": (['["ready"]' + " " * 2000], 1009),
    "a flood": (['["ping", 1, 0]'] * 2000, CloseCode.FLOODING),
}


@pytest.mark.parametrize(("frames", "code"), BAD_FRAMES.values(), ids=BAD_FRAMES)
def test_a_bad_socket_is_closed_and_no_other_match_notices(arcade, frames, code):
    ours, theirs = Duel(arcade), Duel(arcade)
    (offender, _), (bystander, its_rival) = ours.begin(), theirs.begin()
    with suppress(ConnectionClosed):
        for frame in frames:
            offender.socket.send(frame)
    assert offender.close_code() == code
    bystander.say("act", 1, 0, 0, 99)
    assert its_rival.hear()[::3] == ["relay", 99]


def test_inputs_cannot_pile_up_while_time_stands_still(arcade):
    client = Duel(arcade).sit(0)
    for sequence in range(257):
        client.say("act", sequence, 0, 0, 0)
    client.hear("dropped", 255)
    assert client.close_code() == CloseCode.FLOODING


def test_a_forged_ticket_or_one_for_another_match_is_refused(arcade):
    ours, theirs = Duel(arcade), Duel(arcade)
    good = ours.visitors[0].ticket(ours.id)
    for ticket in ("", "%00%ff", good[:-2], theirs.visitors[0].ticket(theirs.id)):
        assert MatchSocket(arcade, ours.id, ticket).close_code() == CloseCode.BAD_TICKET
    assert theirs.visitors[0].http.get(f"/m/{ours.id}/ticket/").status_code == 404


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused_even_with_a_good_ticket(arcade, origin):
    duel = Duel(arcade)
    with pytest.raises(InvalidStatus, match="403"):
        MatchSocket(arcade, duel.id, duel.visitors[0].ticket(duel.id), origin)


def test_the_newest_socket_takes_the_seat_and_the_old_ones_close_changes_nothing(arcade):
    duel = Duel(arcade)
    old, rival = duel.begin()
    new = duel.sit(0)
    assert old.close_code() == CloseCode.REPLACED
    new.hear("status", "running")
    new.say("act", 1, 0, 0, 5)
    assert rival.hear("relay")[3] == 5


def test_a_silent_link_stops_the_clock_before_the_serve(arcade):
    left, silent = Duel(arcade).begin()
    _, _, match_ms, _ = left.hear("status", "waiting")
    assert match_ms < 3000
    assert silent.close_code() == CloseCode.RETRY


def test_an_online_match_cannot_be_paused_and_leaving_forfeits_it(arcade):
    duel = Duel(arcade)
    left, right = duel.begin()
    left.say("pause")
    left.say("act", 1, 0, 0, 5)
    assert right.hear()[0] == "relay"
    left.say("leave")
    right.hear("end")
    game, replay = read_replay(duel.visitors[1].replay(duel.id))
    assert (replay.forfeited, play_back(game, replay).ranks) == ((0,), (2, 1))
    assert MatchSocket(arcade, duel.id, duel.visitors[0].ticket(duel.id)).hear() == ["end"]


def test_logging_out_closes_the_logins_sockets(arcade):
    duel = Duel(arcade)
    player = duel.visitors[0]
    name = duel.id[:8]
    player.post("/accounts/signup/", username=name, email=f"{name}@x.test", password1=duel.id)
    client = duel.sit(0)
    client.hear("snapshot")
    player.post("/accounts/logout/")
    assert client.close_code() == CloseCode.LOGGED_OUT


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_match_goes_on_from_the_same_score_after_a_restart(new_arcade, how):
    with new_arcade() as arcade:
        duel = Duel(arcade)
        left, right = duel.begin()
        left.say("act", 1, 0, 0, 27_001)
        left.hear("verdict", others=[right])
        arcade.stop(how)
        arcade.start()
        left = duel.sit(0)
        assert sum(tally["points"] for tally in left.hear("snapshot")[1]["tallies"]) == 1
        left.say("leave")
        game, replay = read_replay(duel.visitors[0].replay(duel.id))
        assert [move.value for move in replay.inputs] == [27_001]
        assert play_back(game, replay) == replay.result


def test_smasher_presses_from_the_future_or_out_of_order_earn_nothing(arcade):
    visitor = Visitor(arcade)
    match_id = visitor.match_in(visitor.open_room("smasher", "solo"))
    client = MatchSocket(arcade, match_id, visitor.ticket(match_id))
    client.say("ready")
    client.hear("status", "running")
    client.say("act", 1, 0, 60_000, 0)
    client.say("act", 2, 0, 200, 0)
    client.say("act", 3, 0, 199, 0)
    assert [client.hear(kind)[1] for kind in ("dropped", "ack", "dropped")] == [1, 2, 3]


def test_a_frozen_server_wakes_to_the_match_as_it_was_saved(new_arcade):
    with new_arcade() as arcade:
        duel = Duel(arcade)
        left, right = duel.begin()
        left.hear("verdict", others=[right])
        arcade.process.send_signal(signal.SIGSTOP)
        time.sleep(6)  # Long enough for a serve that nobody could return.
        arcade.process.send_signal(signal.SIGCONT)
        assert left.close_code() == CloseCode.RETRY
        assert sum(tally["points"] for tally in duel.sit(0).hear("snapshot")[1]["tallies"]) == 1
