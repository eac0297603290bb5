import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.api_night import ApiNight, arena
from tests.match_socket import MatchSocket
from tools.harness.arcade import wait_for
from tools.harness.tokens import add_bots, add_person, client_options

BOT = Path(__file__).parents[2] / "examples" / "pong_bot.py"


def start(token, *arguments):
    environment = os.environ | {"FLIPERAMA_TOKEN": token, "no_proxy": "127.0.0.1"}
    command = [sys.executable, BOT, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=environment, **pipes)


@contextmanager
def running(token, *arguments):
    with start(token, *arguments) as bot:
        try:
            yield bot
        finally:
            bot.kill()


def test_the_example_is_short_and_needs_none_of_the_arcades_code():
    source = BOT.read_text()
    assert len(source.splitlines()) < 130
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


@pytest.mark.slow  # It waits between matches, as an arena does.
def test_the_example_plays_match_after_match_of_an_arena_until_the_bell(arcade):
    gm = httpx.Client(**client_options(arcade, add_person(arcade, "Arena_GM", "gm")))
    bot_token, rival_token = add_bots(arcade, ["Stayer", "Quitter"])
    stayer, rival = (httpx.Client(**client_options(arcade, t)) for t in (bot_token, rival_token))
    code = gm.post("/tournaments", json=arena(points=21)).json()["code"]
    path = f"/tournaments/{code}"
    with running(bot_token, arcade.url, code) as bot:
        wait_for(lambda: gm.get(path).json()["entrant_count"], "the bot to enter")
        rival.post(f"{path}/join").raise_for_status()
        gm.put(f"{path}/phase", json={"phase": "running"}).raise_for_status()
        for _ in range(2):
            rival.post(f"{path}/join").raise_for_status()
            begin(arcade, rival, code).say("leave")
            wait_for(lambda: rival.get(f"{path}/call").json()["is_resting"], "the rival to rest")
            stayer.post(f"{path}/withdraw").raise_for_status()  # As if it had missed a match.
        gm.post(f"{path}/bell").raise_for_status()
        output = bot.communicate(timeout=60)[0]
    assert (bot.returncode, output.count("Final score:")) == (0, 2), output
    assert [row["points"] for row in gm.get(path).json()["standings"]] == [4, 0]


@pytest.mark.slow  # It polls through a whole night.
def test_the_example_follows_a_night_through_a_void_match_another_game_and_a_final(arcade):
    items = arena(points=21), arena(game="smasher", options={}), arena(format="single", top=2)
    night = ApiNight(arcade, add_person(arcade, "Night_GM", "gm"), *items)
    tokens = add_bots(arcade, ["Owl", "Lark"])
    rival = httpx.Client(**client_options(arcade, tokens[1]))
    rival.post(f"/nights/{night.code}/join").raise_for_status()
    with running(tokens[0], arcade.url, arcade.url + night.path) as bot:
        night.start(people=2)
        begin(arcade, rival, night.read()["tournament"])
        for item, resting in enumerate((1, 0)):
            night.press(item, "end")
            night.press(item, "end")  # The second press stops the matches that the bell left.
            wait_for(lambda: night.read()["next_at"], "the break")
            wait_for(lambda count=resting: count_resting(night) == count, "the bot's answer")
            night.press(item + 1, "start")
        final = night.read()["tournament"]
        rival.post(f"/tournaments/{final}/ready").raise_for_status()
        begin(arcade, rival, final).say("leave")
        output = bot.communicate(timeout=60)[0]
    assert bot.returncode == 0, output
    assert night.read()["table"][0]["player"]["name"].startswith("Owl")


@pytest.mark.slow  # It starts two more programs.
def test_the_example_says_when_nothing_has_the_code(arcade):
    with running(*add_bots(arcade, ["Lost"]), arcade.url, "NOWHERE") as bot:
        assert bot.communicate(timeout=60)[0].startswith("No room, tournament or night has")


@pytest.mark.parametrize(
    ("token", "arguments", "words"),
    [
        ("flp_x", "", "python pong_bot.py http://localhost:8000 CODE"),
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


def count_resting(night):
    return sum(who["is_resting"] for who in night.read()["people"])


def begin(arcade, http, code):
    """Opens the next match in the tournament. It runs only once the example has come too."""
    call = f"/tournaments/{code}/call"
    client = open_line(arcade, http, wait_for(lambda: http.get(call).json()["match_id"], "a match"))
    client.say("ready")
    client.hear("status", "running")
    return client
