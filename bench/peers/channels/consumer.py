"""One player's socket. The first to reach a match takes the left seat, and the second starts it."""

import asyncio
from typing import Annotated

import msgspec
from channels.generic.websocket import AsyncWebsocketConsumer

from bench.peers.channels.match import Match
from fliperama.games.pong.motion import HEIGHT

OVER = 4100
TARGET = msgspec.json.Decoder(Annotated[int, msgspec.Meta(ge=0, le=HEIGHT)])

matches: dict[str, Match] = {}


class Player(AsyncWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        group = self.scope["url_route"]["kwargs"]["group"]
        if group not in matches:
            matches[group] = Match(group)
        self.match = matches[group]
        self.seat = self.match.seats
        self.match.seats += 1
        await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        if self.seat == 1:
            self.match.loop = asyncio.create_task(self.match.run())

    async def receive(self, text_data: str) -> None:
        self.match.move(self.seat, TARGET.decode(text_data))

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(self.match.group, self.channel_name)
        matches.pop(self.match.group, None)
        if self.match.loop:
            self.match.loop.cancel()

    async def match_state(self, event: dict[str, str]) -> None:
        await self.send(event["text"])

    async def match_over(self, event: dict[str, str]) -> None:
        await self.close(OVER)
