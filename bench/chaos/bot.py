"""A Pong player who asks again and reconnects as a browser does, and notes all that it is shown."""

import asyncio
import json
import random
import time
from contextlib import suppress
from typing import Any

import httpx
from websockets import ConnectionClosed, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from bench.chaos.sightings import Sighting

RETRY_S = 0.5
PING_S = 0.5
SILENCE_S = 2.5
FINAL_CLOSES = (1000, 4005, 4006, 4007)
"""These four are as in `link.js`."""
FOREVER = 2**31 - 1
CORNERS = (0, 54_000)
"""No serve lands there, so each one scores."""


class Bot:
    def __init__(self, name: str, http: httpx.AsyncClient) -> None:
        self.name, self._http = name, http

    async def ask(self, method: str, path: str, body: object = None) -> Any:
        """Asks until it is answered. None for a conflict: an earlier try may have got through."""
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

    async def play(self, match_id: str, seen: Sighting) -> None:
        path = f"/matches/{match_id}"
        while ticket := await self.ask("POST", f"{path}/ticket"):
            if await self._visit(ticket, seen):
                break
            seen.halt(self.name)
            await asyncio.sleep(RETRY_S)
        seen.end()
        if outcome := (await self.ask("GET", path))["outcome"]:
            seen.finals[self.name] = tuple(outcome["scores"])

    async def _visit(self, ticket: dict[str, Any], seen: Sighting) -> bool:
        """Returns whether to stay away."""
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

    async def _follow(self, socket: ClientConnection, seat: int, seen: Sighting) -> None:
        floor, offset_s, starts_s = seen.shown, None, None
        await _say(socket, "snapshots")
        await _say(socket, "ready")
        while True:
            match json.loads(await asyncio.wait_for(socket.recv(), SILENCE_S + PING_S)):
                case ["snapshot", view, *_]:
                    score = tuple(tally["points"] for tally in view["tallies"])
                    seen.show(score, floor)
                    floor = score
                case ["status", "running", _, server_ms]:
                    starts_s = server_ms / 1000
                    await _say(socket, "act", 0, seat, 0, random.choice(CORNERS))
                case ["status", *_]:
                    starts_s = None
                    seen.halt(self.name)
                case ["echo", _, server_ms]:
                    offset_s = time.monotonic() - server_ms / 1000
                    await _say(socket, "mark", FOREVER)
                case ["end"]:
                    return
            if starts_s is not None and offset_s is not None:
                seen.run(self.name, max(time.monotonic(), starts_s + offset_s))
                starts_s = None


async def _say(socket: ClientConnection, *message: object) -> None:
    with suppress(ConnectionClosed):  # Reading tells why it was closed.
        await socket.send(json.dumps(message))


async def _ping(socket: ClientConnection) -> None:
    while True:
        await _say(socket, "ping", 0, 0)
        await asyncio.sleep(PING_S)
