"""A night on a real server that is killed."""

import signal
import time
from datetime import datetime

import pytest

from fliperama.runtime.uptime import MIN_OUTAGE_S
from tests.api_night import ApiNight, arena
from tests.match_socket import MatchSocket
from tools.harness.arcade import Visitor, wait_for
from tools.harness.tokens import add_person


def sit(arcade, visitors, match_id):
    clients = [MatchSocket(arcade, match_id, visitor.ticket(match_id)) for visitor in visitors]
    for client in clients:
        client.say("ready")
    return clients


def kill_and_expect_time_back(arcade, read_deadline):
    began = time.monotonic()
    before = datetime.fromisoformat(read_deadline())
    assert "Traceback" not in arcade.output
    arcade.stop(signal.SIGKILL)
    killed = time.monotonic()
    time.sleep(MIN_OUTAGE_S)  # A shorter gap is not an outage.
    down_s = time.monotonic() - killed
    arcade.start()

    def given_s():
        return (datetime.fromisoformat(read_deadline()) - before).total_seconds()

    wait_for(lambda: given_s() >= down_s, "the lost time")
    # An outage is counted from the last heartbeat, which came a little before it.
    assert given_s() < time.monotonic() - began + MIN_OUTAGE_S


@pytest.mark.slow  # It sits out two outages. The tournament service's tests move the deadlines.
def test_a_night_that_is_killed_in_a_match_and_in_a_break_loses_no_time_or_points(new_arcade):
    with new_arcade() as arcade:
        night = ApiNight(arcade, add_person(arcade, "Gil", "gm"), arena(points=3), arena())
        visitors = [Visitor(arcade), Visitor(arcade)]
        for visitor in visitors:
            visitor.post(f"{night.path}join/")
        night.start(people=2)
        match_id = night.live_match()
        one, other = sit(arcade, visitors, match_id)
        one.hear("status", "running", others=[other])
        for client in (one, other):
            client.say("snapshots")
        while not any(t["points"] for t in one.hear("snapshot", others=[other])[1]["tallies"]):
            pass

        kill_and_expect_time_back(arcade, lambda: night.tournament()["clock"]["bell_at"])
        assert night.live_match() == match_id
        one, other = sit(arcade, visitors, match_id)
        assert sum(tally["points"] for tally in one.hear("snapshot")[1]["tallies"]) == 1
        night.press(0, "end")  # After the bell, this match is played out and no other begins.
        one.hear("verdict", others=[other])
        other.say("leave")
        table = wait_for(lambda: night.read()["table"], "the arena to be scored")
        assert [(row["points"], row["won"], row["lost"]) for row in table] == [
            (100, 1, 0),
            (20, 0, 1),
        ]

        kill_and_expect_time_back(arcade, lambda: night.read()["next_at"])
        assert night.read()["table"] == table
        assert [row["points"] for row in night.tournament()["standings"]] == [2, 0]
        visitors[1].post(f"{night.path}join/")  # Leaving a match put them to rest.
        night.press(1, "start")
        one, other = sit(arcade, visitors, night.live_match(item=1))
        one.hear("status", "running", others=[other])
        assert "Traceback" not in arcade.output
