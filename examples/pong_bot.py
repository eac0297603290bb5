"""A Pong bot that takes a seat in a room and plays the next match. See docs/developers/api.md.

FLIPERAMA_TOKEN=flp_... python pong_bot.py http://localhost:8000 ROOM_CODE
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
    sys.exit(f"Give it a bot's token, an arcade and a room:\n{__doc__.splitlines()[-1]}")
ARCADE, ROOM = sys.argv[1].rstrip("/"), sys.argv[2].rstrip("/").rpartition("/")[2]
HEADERS = {"Authorization": f"Bearer {os.environ['FLIPERAMA_TOKEN']}"}
LEFT, RIGHT, TOP, BOTTOM = 5_000, 91_000, 750, 53_250  # Where the ball's centre turns round.


def api(method, path):
    try:
        return json.load(urlopen(Request(f"{ARCADE}/api/v1{path}", None, HEADERS, method=method)))
    except (OSError, ValueError, HTTPException) as error:
        with suppress(AttributeError, KeyError, ValueError):  # The arcade's refusals are JSON.
            sys.exit(json.load(error)["message"])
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


room = api("POST", f"/rooms/{ROOM}/join")
while room["stage"] != "playing":
    time.sleep(0.5)
    room = api("GET", f"/rooms/{ROOM}")
while not api("GET", f"/matches/{room['match_id']}")["outcome"]:
    ticket = api("POST", f"/matches/{room['match_id']}/ticket")
    with connect(ticket["url"]) as socket, suppress(ConnectionClosed):
        play(ticket["seats"][0], socket)
    if socket.close_code not in (1000, 4000, 4008):
        sys.exit(f"The arcade closed the socket: {socket.close_reason}")
    time.sleep(0 if socket.close_code == 1000 else 3)  # It is restarting, or full.
print("Final score:", *api("GET", f"/matches/{room['match_id']}")["outcome"]["scores"])
