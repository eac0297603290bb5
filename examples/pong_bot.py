"""A Pong bot that plays a room's next match, a tournament or a night. See docs/developers/api.md.

FLIPERAMA_TOKEN=flp_... python pong_bot.py http://localhost:8000 CODE
"""

import json
import math
import os
import sys
import time
from contextlib import suppress
from http.client import HTTPException
from urllib.request import Request, urlopen

from websockets import ConnectionClosed
from websockets.sync.client import connect

if len(sys.argv) != 3 or not os.environ.get("FLIPERAMA_TOKEN"):
    sys.exit(f"Give it a bot's token, an arcade and a code:\n{__doc__.splitlines()[-1]}")
ARCADE, CODE = sys.argv[1].rstrip("/"), sys.argv[2].rstrip("/").rpartition("/")[2]
HEADERS = {"Authorization": f"Bearer {os.environ['FLIPERAMA_TOKEN']}"}
LEFT, RIGHT, TOP, BOTTOM = 5_000, 91_000, 750, 53_250  # Where the ball's centre turns round.
OVER = ("finished", "cancelled")


def api(method, path, *harmless):
    """Returns the reply, or None for a refusal with one of the harmless codes."""
    try:
        request = Request(f"{ARCADE}/api/v1{path}", None, HEADERS, method=method)
        return json.loads(urlopen(request).read() or "{}")
    except (OSError, ValueError, HTTPException) as error:
        with suppress(AttributeError, KeyError, ValueError):  # The arcade's refusals are JSON.
            refusal = json.load(error)
            return None if refusal["code"] in harmless else sys.exit(refusal["message"])
        sys.exit(f"No arcade answers at {ARCADE} ({error}). Check the address, with its http://.")


def landing(ball):
    """The height at which the ball will reach a paddle's line. The walls fold its flight."""
    ticks = math.ceil(((RIGHT if ball["vx"] > 0 else LEFT) - ball["x"]) / ball["vx"])
    folded = abs(ball["y"] - TOP + ball["vy"] * ticks) % (2 * (BOTTOM - TOP))
    return TOP + min(folded, 2 * (BOTTOM - TOP) - folded)


def play(seat, socket):
    def say(*message):
        socket.send(json.dumps(message))

    ball, tick_zero_ms = None, None
    say("snapshots")  # With snapshots, the bot needs no copy of the rules.
    say("ready")
    say("ping", 0, 0)
    for text in socket:
        match json.loads(text):
            case ["snapshot", view, *_]:
                ball = view["ball"]
            case ["status", phase, match_ms, server_ms]:
                tick_zero_ms = server_ms - match_ms if phase == "running" else None
            case ["echo", _, server_ms]:  # The answer to our ping has the server's time.
                if tick_zero_ms is not None:
                    tick = max(0, int((server_ms - tick_zero_ms) * 60 / 1000))
                    if ball:
                        is_ours = (ball["vx"] > 0) == (seat % 2 == 1)
                        say("act", tick, seat, tick, landing(ball) if is_ours else BOTTOM // 2)
                    ball = None
                    say("mark", tick)
                time.sleep(0.03)
                say("ping", 0, 0)


def play_match(match_id):
    while not (outcome := api("GET", f"/matches/{match_id}")["outcome"]):
        ticket = api("POST", f"/matches/{match_id}/ticket")
        with connect(ticket["url"]) as socket, suppress(ConnectionClosed):
            play(ticket["seats"][0], socket)
        if socket.close_code not in (1000, 4000, 4008):
            sys.exit(f"The arcade closed the socket: {socket.close_reason}")
        time.sleep(0 if socket.close_code == 1000 else 3)  # It is restarting, or full.
    print("Final score:", *outcome["scores"], flush=True)


def play_tournament(code):
    path, played = f"/tournaments/{code}", None
    while call := api("GET", f"{path}/call", "not_entered"):
        if call["is_out"] or call["phase"] in OVER:
            return
        if call["match_id"] not in (None, played):
            play_match(played := call["match_id"])
        elif call["key"] and not call["is_ready"]:
            api("POST", f"{path}/ready", "not_called")
        elif call["is_resting"]:  # An arena rests whoever misses a match.
            api("POST", f"{path}/join", "already_started")
        time.sleep(1)


def play_night():
    """Rests during the items of other games, so that nobody waits for the bot there."""
    path, answered = f"/nights/{CODE}", None
    while (night := api("GET", path))["phase"] not in OVER:
        for item in [i for i in night["items"] if i["status"] in ("current", "waiting")][:1]:
            is_pong = item["plan"]["game"] == "pong"
            if answered != item:
                answered = item
                api("POST", f"{path}/join" if is_pong else f"{path}/withdraw", "night_over")
            if is_pong and item["tournament"]:
                play_tournament(item["tournament"])
        time.sleep(1)


if room := api("POST", f"/rooms/{CODE}/join", "no_such_room"):
    while room["stage"] != "playing":
        time.sleep(0.5)
        room = api("GET", f"/rooms/{CODE}")
    play_match(room["match_id"])
elif api("POST", f"/tournaments/{CODE}/join", "no_such_tournament") is not None:
    play_tournament(CODE)
elif api("POST", f"/nights/{CODE}/join", "no_such_night") is not None:
    play_night()
else:
    sys.exit(f"No room, tournament or night has the code {CODE}. Check it.")
