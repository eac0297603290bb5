from websockets import State

from tests.match_socket import Line
from tools.harness.arcade import Visitor, start_online_match, wait_for


def test_a_line_that_closes_just_before_a_ping_still_gives_its_last_message(arcade):
    players = [Visitor(arcade), Visitor(arcade)]
    match_id = start_online_match(*players, "pong")
    line, rival = (Line(arcade, match_id, player.ticket(match_id)) for player in players)
    say = line.say

    def say_too_late(*message):
        rival.say("leave")
        wait_for(lambda: line.socket.state is State.CLOSED, "the match to end")
        say(*message)

    line.say = say_too_late
    assert line.hear("end", others=[rival]) == ["end"]
