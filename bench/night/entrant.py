"""One bot's night: it answers each call and plays a point, or fakes a no-show or a lost link."""

import asyncio
import json
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx
import msgspec
from websockets import ConnectionClosed, State, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from fliperama.games.pong import motion

PING_S = 0.2
FOREVER = 2**31 - 1
NO_SHOW_IN = "winners-3-1"
"""The losers' bracket has two rounds to play meanwhile, so the wait holds nobody up."""
DROPPED_LINK_IN = "winners-2-1"


@dataclass
class Observations:
    """What the bots have seen, to be compared with the arcade's record."""

    code: str
    poll_s: float
    heights: Sequence[int]
    """Where a paddle may choose to stand."""
    is_hurried: bool
    """If true, the winners' finalist returns the ball, so that the final needs no reset."""
    requests: int = 0
    errors: list[str] = field(default_factory=list)
    ended: set[str] = field(default_factory=set)
    """The matches whose sockets were played to the end."""
    absentee: str | None = None
    dropped: tuple[str, int] | None = None
    """A match, and a seat in it."""


class Entrant:
    def __init__(self, name: str, http: httpx.AsyncClient, night: Observations) -> None:
        self._name, self._http, self._night = name, http, night
        self._path = f"/tournaments/{night.code}"
        self._played: set[str] = set()

    async def join(self) -> None:
        await self._ask("POST", f"{self._path}/join")

    async def stay(self) -> None:
        """Play until the bot is knocked out or the tournament is over."""
        while True:
            await asyncio.sleep(self._night.poll_s * random.uniform(0.5, 1.5))
            try:
                call = await self._ask("GET", f"{self._path}/call")
                if call["is_out"] or call["phase"] in ("finished", "cancelled"):
                    return
                await self._answer(call)
            except (httpx.HTTPError, WebSocketException, OSError) as error:
                self._night.errors.append(f"{self._name}: {error!r}")

    async def _answer(self, call: dict[str, Any]) -> None:
        night = self._night
        if call["key"] == NO_SHOW_IN and night.absentee in (None, self._name):
            night.absentee = self._name
        elif call["match_id"] and call["match_id"] not in self._played:
            await self._play(call["match_id"], call["key"])
        elif call["key"] and not (call["is_ready"] or call["match_id"]):
            await self._ask("POST", f"{self._path}/ready")

    async def _play(self, match_id: str, key: str) -> None:
        """It moves once, at random, so most serves score. After a drop the call leads it back."""
        ticket = await self._ask("POST", f"/matches/{match_id}/ticket")
        (seat,), has_moved = ticket["seats"], False
        may_drop, height = key == DROPPED_LINK_IN, random.choice(self._night.heights)
        aims = self._night.is_hurried and (key, seat) == ("final-1-1", 0)
        async with connect(ticket["url"], proxy=None) as socket:
            pings = asyncio.create_task(_ping(socket))
            await _say(socket, "ready")
            async for text in socket:
                match json.loads(text):
                    case ["snapshot", view, *_] if aims:
                        ball = msgspec.convert(view["ball"], motion.Ball)
                        height = motion.ball_y(ball, motion.crossing_tick(ball))
                    case ["status", "running", *_]:
                        await _say(socket, "act", 0, seat, 0, height)
                    case ["echo", *_] if has_moved:
                        await _say(socket, "mark", FOREVER)
                    case ["ack", *_] if may_drop and self._night.dropped is None:
                        self._night.dropped = (match_id, seat)
                        socket.transport.abort()
                        break
                    case ["ack", *_]:
                        has_moved = True
                    case ["end"]:
                        self._night.ended.add(match_id)
                        self._played.add(match_id)
            pings.cancel()

    async def _ask(self, method: str, path: str) -> Any:
        self._night.requests += 1
        response = (await self._http.request(method, path)).raise_for_status()
        return response.json() if response.content else None


async def _say(socket: ClientConnection, *message: object) -> None:
    with suppress(ConnectionClosed):  # Reading tells whether it was closed in good order.
        await socket.send(json.dumps(message))


async def _ping(socket: ClientConnection) -> None:
    while socket.state is State.OPEN:
        await _say(socket, "ping", 0, 0)
        await asyncio.sleep(PING_S)
