import json

import pytest

from tests.match_socket import MatchSocket
from tools.harness.arcade import Arcade, Visitor, start_online_match


@pytest.mark.slow  # It starts a server of its own from nothing.
def test_a_match_is_served_with_nothing_of_unix_and_no_other_program(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with Arcade(tmp_path, module="tests.install.without_unix") as arcade:
        logged, players = arcade.output, [Visitor(arcade), Visitor(arcade)]
        match_id = start_online_match(*players, "pong", points=1, speed=2)
        lines = [MatchSocket(arcade, match_id, player.ticket(match_id)) for player in players]
        for line in lines:
            line.say("ready")
        lines[0].hear("end", others=lines)
        assert sorted(json.loads(players[0].replay(match_id))["result"]["ranks"]) == [1, 2]
        assert "Jogar" in players[0].http.get("/", headers={"Accept-Language": "pt-BR"}).text
        assert arcade.output == logged
    assert arcade.process.returncode == 0
