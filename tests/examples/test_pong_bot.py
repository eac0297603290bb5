import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.match_socket import MatchSocket
from tools.harness.arcade import wait_for
from tools.harness.tokens import add_bots, add_person, client_options

BOT = Path(__file__).parents[2] / "examples" / "pong_bot.py"


def start(token, *arguments):
    environment = os.environ | {"FLIPERAMA_TOKEN": token, "no_proxy": "127.0.0.1"}
    command = [sys.executable, BOT, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=environment, **pipes)


def test_the_example_is_short_and_needs_none_of_the_arcades_code():
    source = BOT.read_text()
    assert len(source.splitlines()) < 80
    assert "fliperama" not in source


@pytest.mark.slow  # It plays a match in real time.
def test_the_example_returns_balls_until_its_rival_leaves(arcade):
    host_token, bot_token, fan_token = add_bots(arcade, ["Ping", "Pong", "Fan"])
    fan = httpx.Client(**client_options(arcade, fan_token))
    host = httpx.Client(**client_options(arcade, host_token))
    code = host.post("/rooms", json={"game": "pong", "options": {"speed": 2}}).json()["code"]
    pasted = (f"{arcade.url}/", f"{arcade.url}/r/{code}/")
    bots = [start(host_token, arcade.url, code), start(bot_token, *pasted)]
    try:
        wait_for(lambda: host.get("/rooms/" + code).json()["seats"][1]["player"], "the bot to sit")
        match_id = host.post(f"/rooms/{code}/start").json()["match_id"]
        wait_for(lambda: host.get(f"/matches/{match_id}").is_success, "the match")
        fan.post(f"/rooms/{code}/watch")
        stands = open_line(arcade, fan, match_id)
        for _ in range(4):
            stands.hear("verdict")
        open_line(arcade, host, match_id).say("leave")
        assert bots[1].communicate(timeout=60)[0].startswith("Final score:")
    finally:
        for bot in bots:
            bot.kill()
            bot.communicate()
    outcome = host.get(f"/matches/{match_id}").json()["outcome"]
    # The serve can be met by luck, but a second return needs the ball's new flight.
    assert all(seat["returns"] >= 2 for seat in outcome["figures"])
    assert outcome["ranks"] == [2, 1]


@pytest.mark.parametrize(
    ("token", "arguments", "words"),
    [
        ("flp_x", "", "python pong_bot.py http://localhost:8000 ROOM_CODE"),
        ("", "{url} ROOM", "Give it a bot's token"),
        ("flp_x", "{url} ROOM", "This needs a valid token"),
        ("flp_x", "{url}/songs ROOM", "No arcade answers"),
        ("flp_x", "no-scheme ROOM", "No arcade answers"),
        ("a person's", "{url} ROOM", "Only a bot account can play"),
    ],
)
def test_the_example_says_what_is_wrong_with_how_it_was_started(arcade, token, arguments, words):
    token = add_person(arcade, "Dave", "player") if token == "a person's" else token
    bot = start(token, *arguments.format(url=arcade.url).split())
    output = bot.communicate(timeout=60)[0]
    assert (bot.returncode, words in output, "Traceback" in output) == (1, True, False), output


def open_line(arcade, http, match_id):
    url = http.post(f"/matches/{match_id}/ticket").json()["url"]
    return MatchSocket(arcade, match_id, url.partition("ticket=")[2])
