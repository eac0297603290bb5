"""Opens a raid on a running arcade, has a room of simulated phones play it, and measures it."""

import json
import re
import subprocess
import time
from pathlib import Path

import msgspec

from bench.guests.percentiles import percentile
from bench.guests.servers import Server
from bench.raid import figures, screen
from fliperama.contracts.replay import play_back, read_replay
from tools.harness.arcade import Visitor

ROOM_SCRIPT = Path(__file__).parent / "load" / "main.js"


def play_raid(server: Server, players: int, is_watched: bool = False) -> dict[str, float | None]:
    """CPU is counted from the song's start to its result, so latecomers' pages are in it."""
    host = Visitor(server)
    screen_path = host.post("/games/smasher/raids/", tap_along=0).headers["location"]
    code = re.search(r'id="join-code">(\w+)', host.http.get(screen_path).text)
    assert code is not None
    orders = {"url": server.url, "code": code[1], "screenPath": screen_path, "players": players}
    command = ["node", str(ROOM_SCRIPT), json.dumps(orders | {"cookies": dict(host.http.cookies)})]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as room:
        assert room.stdout is not None
        marks = []
        for expected in ("started\n", "ended\n"):
            if room.stdout.readline() != expected:
                raise RuntimeError("The simulated room failed:\n" + "".join(server.logs()))
            marks.append((time.monotonic(), server.cpu_s()))
            if is_watched and len(marks) == 1:
                seen = screen.watch(server.url + screen_path, dict(host.http.cookies))
        log = msgspec.json.decode(room.stdout.read(), type=figures.RoomLog)
    if is_watched:  # The browser has taken its share of the cores, so only its own figures count.
        return seen
    game, replay = read_replay(host.replay(screen_path.split("/")[2]))
    if play_back(game, replay) != replay.result:
        raise RuntimeError("The replay does not give the raid's result")
    seconds, cpu_s = (after - before for before, after in zip(*marks, strict=True))
    clock_errors_ms = [ms for phone in log.phones for ms in phone.clock_errors_ms]
    return {
        "players": len(replay.result.ranks) - len(replay.forfeited),
        "presses": figures.count_presses(log),
        "taken_back": figures.taken_back(log, replay),
        "clock_error_p95_ms": percentile(clock_errors_ms, 0.95),
        "screen_p99_ms": percentile(list(figures.screen_delays_ms(log, replay)), 0.99),
        "core_share": round(cpu_s / seconds, 3),
        "bytes_per_phone_s": round(max(phone.bytes_per_second for phone in log.phones)),
    }
