from websockets import State

from tests.match_socket import MatchSocket
from tools.harness.arcade import Visitor, start_online_match, wait_for


def test_a_socket_that_closes_just_before_a_ping_still_gives_its_last_message(arcade):
    players = [Visitor(arcade), Visitor(arcade)]
    match_id = start_online_match(*players, "pong")
    client, rival = (MatchSocket(arcade, match_id, player.ticket(match_id)) for player in players)
    say = client.say

    def say_too_late(*message):
        rival.say("leave")
        wait_for(lambda: client.socket.state is State.CLOSED, "the match to end")
        say(*message)

    client.say = say_too_late
    assert client.hear("end", others=[rival]) == ["end"]
