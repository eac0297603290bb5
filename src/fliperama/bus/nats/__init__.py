"""The transport for a cluster: NATS for requests and updates, JetStream for events and files."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from uuid import UUID

import msgspec
from django.conf import settings
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from fliperama.bus import registry
from fliperama.bus.local import LocalTransport
from fliperama.bus.nats.connection import NatsConnection
from fliperama.bus.nats.object_store import ObjectStoreBucket
from fliperama.bus.nats.queues import EventQueues
from fliperama.bus.nats.requests import RequestReply
from fliperama.contracts.health import RECONNECTED_TOPIC, Reconnected, ServiceRequest
from fliperama.contracts.messages import Reason, Refusal, Reply, Request

PAUSE_EXPIRY_S = 10
"""A pause ends this long after its last renewal, in case the backup's process has died."""
RENEW_PAUSE_S = 0.25
FILE_TIMEOUT_S = 60


class NatsTransport(LocalTransport):
    is_distributed = True

    def __init__(self, url: str, parts: Sequence[str]) -> None:
        super().__init__()
        self._parts = parts
        self._connection = NatsConnection(url, "+".join(parts), prepare=self._prepare)
        self._blobs = ObjectStoreBucket(self._connection, "blobs")
        self._requests = RequestReply(
            self._connection,
            parts,
            call_handler=super().ask,
            is_paused_for_backup=lambda: self.is_paused_for_backup,
        )
        self._queues = EventQueues(self._connection, parts)
        self._topics: dict[str, Subscription] = {}
        self._changing_topics = asyncio.Lock()
        self._paused_until = 0.0
        self._connection.open()

    @property
    def is_connected(self) -> bool:
        return self._connection.is_ready

    @property
    def is_paused_for_backup(self) -> bool:
        return time.monotonic() < self._paused_until

    def serve(self) -> None:
        self._connection.wait_until_ready()
        self._connection.run(self._serve())

    def close(self) -> None:
        with suppress(Refusal):
            self._connection.run(self._requests.stop())
        self._connection.close()

    def ask(self, request: Request[Reply]) -> Reply:
        is_for_us = not isinstance(request, ServiceRequest) or request.service in self._parts
        if settings.BUS_SERIALISES or not (is_for_us and type(request) in registry.handlers):
            return self._requests.ask(request)
        if self.is_paused_for_backup:
            raise Refusal(Reason.UNAVAILABLE)
        return super().ask(request)

    def enqueue(self, event_id: UUID, name: str, body: str) -> bool:
        self._connection.run(self._queues.enqueue(event_id, name, body))
        return True

    def backlog(self) -> dict[str, int]:
        """How many events wait in each service's queue."""
        return self._connection.run(self._queues.backlog())

    def push(self, topic: str, update: str) -> None:
        if self._connection.is_ready:
            self._connection.start(
                self._connection.client.publish(f"push.{topic}", update.encode())
            )

    def put_blob(self, digest: str, data: bytes) -> None:
        self._connection.run(self._blobs.put(digest, data), FILE_TIMEOUT_S)

    def get_blob(self, digest: str) -> bytes:
        data = self._connection.run(self._blobs.get(digest), FILE_TIMEOUT_S)
        if data is None:
            raise FileNotFoundError(digest)
        return data

    def delete_blob(self, digest: str) -> None:
        self._connection.run(self._blobs.delete(digest))

    def list_blobs(self) -> list[str]:
        return self._connection.run(self._blobs.names(), FILE_TIMEOUT_S)

    @contextmanager
    def pause_for_backup(self) -> Iterator[None]:
        """Make every process refuse requests, skip periodic jobs, and save and unload matches."""

        async def renew() -> None:
            while True:
                await self._connection.client.publish("hold", b"on")
                await asyncio.sleep(RENEW_PAUSE_S)

        self._connection.run(self._connection.client.flush())
        renewing = self._connection.start(renew())
        try:
            yield
        finally:
            renewing.cancel()
            with suppress(Refusal):
                self._connection.run(self._connection.client.publish("hold", b"off"))
                self._connection.run(self._connection.client.flush())

    def _subscribers_changed(self, topic: str) -> None:
        self._connection.start(self._sync_subscription(topic))

    async def _prepare(self) -> None:
        """Create the streams and buckets after each connection: the server may have lost them."""
        await self._queues.prepare()
        await self._blobs.prepare()
        await self._requests.prepare()
        for topic in list(self._subscribers):
            await self._sync_subscription(topic)
        await self._connection.client.publish(
            f"push.{RECONNECTED_TOPIC}", msgspec.json.encode(Reconnected())
        )

    async def _serve(self) -> None:
        async def on_pause_message(message: Msg) -> None:
            self._paused_until = time.monotonic() + PAUSE_EXPIRY_S * (message.data == b"on")

        await self._connection.client.subscribe("hold", cb=on_pause_message)
        await self._requests.serve()
        self._queues.serve()
        await self._connection.client.flush()

    async def _sync_subscription(self, topic: str) -> None:
        """Stay subscribed on NATS for as long as the topic has subscribers in this process."""

        async def forward(message: Msg) -> None:
            LocalTransport.push(self, topic, message.data.decode())

        async with self._changing_topics:
            if topic in self._subscribers and topic not in self._topics:
                self._topics[topic] = await self._connection.client.subscribe(
                    f"push.{topic}", cb=forward
                )
            elif topic in self._topics and topic not in self._subscribers:
                await self._topics.pop(topic).unsubscribe()
