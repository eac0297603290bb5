"""A Pong player that retries and reconnects as a browser does, and records all that it is shown."""

import asyncio
import json
import random
import time
from contextlib import suppress
from typing import Any

import httpx
import msgspec
from websockets import ConnectionClosed, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from bench.chaos.observations import ObservedMatch
from fliperama.games.pong import motion

RETRY_S = 0.5
PING_S = 0.5
SILENCE_S = 2.5
FINAL_CLOSES = (1000, 4005, 4006, 4007)
"""These four are as in `socket.js`."""
HANG_S = 1.5
"""A match whose verdict is this late has stopped, even if its socket still answers."""
FOREVER = 2**31 - 1
CORNERS = (0, 54_000)
"""No serve lands there, so each one scores."""


class Bot:
    def __init__(self, name: str, http: httpx.AsyncClient) -> None:
        self.name, self._http = name, http

    async def ask(self, method: str, path: str, body: object = None) -> Any:
        """Retry a request until it is answered.

        A conflict gives None, since an earlier try may have got through.
        """
        while True:
            with suppress(httpx.TransportError):
                response = await self._http.request(method, path, json=body)
                if response.status_code == 409:
                    return None
                if response.is_success:
                    return response.json() if response.content else None
                if response.is_client_error and response.status_code != 429:
                    raise RuntimeError(f"{self.name}: {method} {path}: {response.text}")
            await asyncio.sleep(RETRY_S)

    async def play(self, match_id: str, seen: ObservedMatch) -> None:
        path = f"/matches/{match_id}"
        while ticket := await self.ask("POST", f"{path}/ticket"):
            if await self._visit(ticket, seen):
                break
            seen.halt(self.name)
            await asyncio.sleep(RETRY_S)
        seen.end()
        if outcome := (await self.ask("GET", path))["outcome"]:
            seen.finals[self.name] = tuple(outcome["scores"])

    async def _visit(self, ticket: dict[str, Any], seen: ObservedMatch) -> bool:
        """Play on one socket. Returns true if the bot should not reconnect."""
        try:
            socket = await connect(ticket["url"], proxy=None, open_timeout=SILENCE_S)
        except (OSError, WebSocketException):
            return False
        pings = asyncio.create_task(_ping(socket))
        try:
            await self._follow(socket, ticket["seats"][0], seen)
        except ConnectionClosed as closed:
            return closed.rcvd is not None and closed.rcvd.code in FINAL_CLOSES
        except TimeoutError:
            return False
        finally:
            pings.cancel()
            socket.transport.abort()
        return True

    async def _follow(self, socket: ClientConnection, seat: int, seen: ObservedMatch) -> None:
        floor, crossing_s, offset_s = seen.shown, 0.0, None
        clock: tuple[float, float] | None = None  # The match's time, at a time of the server's.
        await _say(socket, "snapshots")
        await _say(socket, "ready")
        while True:
            match json.loads(await asyncio.wait_for(socket.recv(), SILENCE_S + PING_S)):
                case ["snapshot", view, *_]:
                    score = tuple(tally["points"] for tally in view["tallies"])
                    seen.show(score, floor)
                    floor, ball = score, msgspec.convert(view["ball"], motion.Ball)
                    crossing_s = motion.crossing_tick(ball) / motion.TICKS_PER_SECOND
                case ["status", "running", match_ms, server_ms]:
                    clock = match_ms / 1000, server_ms / 1000
                    await _say(socket, "act", 0, seat, 0, random.choice(CORNERS))
                case ["status", *_]:
                    clock = None
                case ["echo", _, server_ms]:
                    offset_s = time.monotonic() - server_ms / 1000
                    await _say(socket, "mark", FOREVER)
                case ["end"]:
                    return
            if clock is None or offset_s is None:
                seen.halt(self.name)
                continue
            runs_from = clock[1] + offset_s
            if time.monotonic() > runs_from + crossing_s - clock[0] + HANG_S:
                seen.halt(self.name)
            else:
                seen.run(self.name, max(time.monotonic(), runs_from))


async def _say(socket: ClientConnection, *message: object) -> None:
    with suppress(ConnectionClosed):  # The reading task reports why the socket closed.
        await socket.send(json.dumps(message))


async def _ping(socket: ClientConnection) -> None:
    while True:
        await _say(socket, "ping", 0, 0)
        await asyncio.sleep(PING_S)
