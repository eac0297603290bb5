"""What docs/developers/api.md says of Rhythm Smasher is enough to play it."""

import httpx

from tests.match_socket import MatchSocket
from tools.harness.arcade import wait_for
from tools.harness.tokens import add_bots, client_options


def test_a_bot_hits_a_note_that_it_read_from_the_snapshot(arcade):
    bot = httpx.Client(**client_options(arcade, *add_bots(arcade, ["Drummer"])))
    game = next(game for game in bot.get("/games").json() if game["id"] == "smasher")
    mode = next(mode["id"] for mode in game["modes"] if len(mode["teams"]) == 2)
    room = {"game": "smasher", "mode": mode, "kind": "ai", "ai_level": "easy"}
    match_id = bot.post("/rooms", json=room).json()["match_id"]
    url = wait_for(lambda: bot.post(f"/matches/{match_id}/ticket").json().get("url"), "a ticket")
    line = MatchSocket(arcade, match_id, url.partition("ticket=")[2])
    ms, lane = line.hear("snapshot")[1]["notes"][0]
    line.say("ready")
    *_, match_ms, server_ms = line.hear("status", "running")
    wait_for(lambda: match_ms + line.hear("echo")[2] - server_ms >= ms, "the note", timeout_s=60)
    line.say("act", 1, 0, ms, lane)
    assert line.hear("ack") == ["ack", 1, 0, ms, lane]
    watch = bot.post(f"/matches/{match_id}/ticket?watch=true").json()["url"]
    spectator = MatchSocket(arcade, match_id, watch.partition("ticket=")[2])
    run = spectator.hear("snapshot")[1]["runs"][0]
    assert (run["note"], run["combo"], run["score"], run["fate"]) == (1, 1, 3, 0)
    line.say("leave")
