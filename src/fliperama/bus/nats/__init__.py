"""The bus between processes: NATS for requests and updates, JetStream for events and files."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from uuid import UUID

from django.conf import settings
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from fliperama.bus import registry
from fliperama.bus.local import LocalTransport
from fliperama.bus.nats.connection import NatsConnection
from fliperama.bus.nats.object_store import Bucket
from fliperama.bus.nats.queues import EventQueues
from fliperama.bus.nats.requests import RequestReply
from fliperama.contracts.health import RECONNECTED_TOPIC, ServiceRequest
from fliperama.contracts.messages import Refusal, RefusalReason, Reply, Request

HOLD_S = 10
"""How long a hold outlives a backup that has died."""
RENEW_HOLD_S = 0.25
FILE_TIMEOUT_S = 60


class NatsTransport(LocalTransport):
    is_shared = True

    def __init__(self, url: str, parts: Sequence[str]) -> None:
        super().__init__()
        self._parts = parts
        self._link = NatsConnection(url, "+".join(parts), prepare=self._prepare)
        self._blobs = Bucket(self._link, "blobs")
        self._requests = RequestReply(
            self._link, parts, answer=super().ask, is_held=lambda: self.is_held
        )
        self._queues = EventQueues(self._link, parts)
        self._topics: dict[str, Subscription] = {}
        self._changing_topics = asyncio.Lock()
        self._held_until = 0.0
        self._link.open()

    @property
    def is_connected(self) -> bool:
        return self._link.is_ready

    @property
    def is_held(self) -> bool:
        return time.monotonic() < self._held_until

    def serve(self) -> None:
        self._link.wait_until_ready()
        self._link.run(self._serve())

    def close(self) -> None:
        with suppress(Refusal):
            self._link.run(self._requests.stop())
        self._link.close()

    def ask(self, request: Request[Reply]) -> Reply:
        is_ours = not isinstance(request, ServiceRequest) or request.service in self._parts
        if settings.BUS_SERIALISES or not (is_ours and type(request) in registry.handlers):
            return self._requests.ask(request)
        if self.is_held:
            raise Refusal(RefusalReason.UNAVAILABLE)
        return super().ask(request)

    def send(self, event_id: UUID, name: str, body: str) -> bool:
        self._link.run(self._queues.send(event_id, name, body))
        return True

    def backlog(self) -> dict[str, int]:
        """How many events wait in each service's queue."""
        return self._link.run(self._queues.backlog())

    def push(self, topic: str, update: str) -> None:
        if self._link.is_ready:
            self._link.start(self._link.client.publish(f"push.{topic}", update.encode()))

    def put_blob(self, digest: str, data: bytes) -> None:
        self._link.run(self._blobs.put(digest, data), FILE_TIMEOUT_S)

    def get_blob(self, digest: str) -> bytes:
        data = self._link.run(self._blobs.get(digest), FILE_TIMEOUT_S)
        if data is None:
            raise FileNotFoundError(digest)
        return data

    def delete_blob(self, digest: str) -> None:
        self._link.run(self._blobs.delete(digest))

    def list_blobs(self) -> list[str]:
        return self._link.run(self._blobs.names(), FILE_TIMEOUT_S)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Have every process refuse requests, skip chores and put its matches away."""

        async def renew() -> None:
            while True:
                await self._link.client.publish("hold", b"on")
                await asyncio.sleep(RENEW_HOLD_S)

        self._link.run(self._link.client.flush())
        renewing = self._link.start(renew())
        try:
            yield
        finally:
            renewing.cancel()
            with suppress(Refusal):
                self._link.run(self._link.client.publish("hold", b"off"))
                self._link.run(self._link.client.flush())

    def _notice(self, topic: str) -> None:
        self._link.start(self._match_subscribers(topic))

    async def _prepare(self) -> None:
        """After each connection, since the server may have come back empty."""
        await self._queues.prepare()
        await self._blobs.prepare()
        await self._requests.prepare()
        for topic in list(self._subscribers):
            await self._match_subscribers(topic)
        super().push(RECONNECTED_TOPIC, "")

    async def _serve(self) -> None:
        async def note_hold(message: Msg) -> None:
            self._held_until = time.monotonic() + HOLD_S * (message.data == b"on")

        await self._link.client.subscribe("hold", cb=note_hold)
        await self._requests.serve()
        self._queues.serve()
        await self._link.client.flush()

    async def _match_subscribers(self, topic: str) -> None:
        async def pass_on(message: Msg) -> None:
            LocalTransport.push(self, topic, message.data.decode())

        async with self._changing_topics:
            if topic in self._subscribers and topic not in self._topics:
                self._topics[topic] = await self._link.client.subscribe(f"push.{topic}", cb=pass_on)
            elif topic in self._topics and topic not in self._subscribers:
                await self._topics.pop(topic).unsubscribe()
