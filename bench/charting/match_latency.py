"""Uploads a song to a real arcade, and times a running match's inputs before and meanwhile."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from websockets.sync.client import ClientConnection, connect

from tools.harness.arcade import Arcade, Visitor

UPLOADS = 5
IDLE_S = 10
INPUT_EVERY_S = 0.02
POLL_S = 0.25
"""As often as the page's progress bar moves."""


def while_uploading(song: Path) -> dict[str, float]:
    with (
        TemporaryDirectory() as folder,
        Arcade(Path(folder)) as arcade,
        ThreadPoolExecutor() as pool,
    ):
        player, uploaders = Visitor(arcade), [Visitor(arcade) for _ in range(UPLOADS)]
        match_id = player.match_in(player.open_room("pong", "local", points=21, speed=0))
        url = f"ws://127.0.0.1:{arcade.port}/play/{match_id}?ticket={player.ticket(match_id)}"
        with connect(url, additional_headers={"Origin": arcade.url}, proxy=None) as socket:
            socket.send('["ready"]')
            while json.loads(socket.recv(10))[:2] != ["status", "running"]:
                pass
            play = _player(socket)
            idle = play(pool.submit(time.sleep, IDLE_S).done)
            uploads = pool.submit(lambda: [_upload(visitor, song) for visitor in uploaders])
            busy = play(uploads.done)
    return {
        "upload_s": round(sorted(uploads.result())[UPLOADS // 2], 2),
        "ack_p99_ms_idle": round(quantiles(idle, n=100)[-1], 1),
        "ack_p99_ms_charting": round(quantiles(busy, n=100)[-1], 1),
    }


def _player(socket: ClientConnection) -> Callable[[Callable[[], bool]], list[float]]:
    numbers, began = count(1), time.monotonic()

    def play(is_over: Callable[[], bool]) -> list[float]:
        waits_ms = []
        while not is_over():
            number, sent = next(numbers), time.monotonic()
            tick = int(60 * (sent - began))
            socket.send(json.dumps(["act", number, 0, tick, 0]))
            while json.loads(socket.recv(10))[:2] != ["ack", number]:
                pass
            waits_ms.append(1000 * (time.monotonic() - sent))
            socket.send(json.dumps(["mark", tick]))
            time.sleep(INPUT_EVERY_S)
        return waits_ms

    return play


def _upload(visitor: Visitor, song: Path) -> float:
    """From the first request to the song's page."""
    data, began = song.read_bytes(), time.monotonic()
    headers = {
        "X-CSRFToken": visitor.http.cookies["fliperama_csrf"],
        "Content-Type": "application/octet-stream",
    }

    def post(path: str, body: bytes) -> bytes:
        return visitor.http.post(path, content=body, headers=headers).raise_for_status().content

    files = json.dumps([{"name": song.name, "size": len(data)}]).encode()
    job = json.loads(post("/songs/uploads/", files))
    for number, start in enumerate(range(0, len(data), job["pieceBytes"])):
        post(f"{job['url']}pieces/{number}/", data[start : start + job["pieceBytes"]])
    post(f"{job['url']}finish/", b"")
    while not (page := visitor.http.get(job["url"])).is_redirect:
        if "<progress" not in page.text:
            raise RuntimeError(f"The arcade refused {song.name}")
        time.sleep(POLL_S)
    return time.monotonic() - began
