"""Events on JetStream: one stream, and a durable queue for each service.

Every process creates every queue, so events are kept even for a service that has never started.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import close_old_connections
from nats.aio.msg import Msg
from nats.js.api import ConsumerConfig, RetentionPolicy
from nats.js.errors import NotFoundError

from fliperama.bus.models import OutboxEvent
from fliperama.bus.nats.connection import NATS_FAILURES, RETRY_S, NatsConnection
from fliperama.contracts.health import SERVICES

STREAM = "events"
ACK_WAIT_S = 3
FETCH_S = 2
BATCH = 50

logger = logging.getLogger(__name__)


class EventQueues:
    def __init__(self, connection: NatsConnection, parts: Sequence[str]) -> None:
        self._connection = connection
        self._services = [part for part in parts if part in SERVICES]
        self._readers: list[asyncio.Task[None]] = []

    async def prepare(self) -> None:
        streams = self._connection.streams
        try:
            await streams.stream_info(STREAM)
        except NotFoundError:
            await streams.add_stream(
                name=STREAM, subjects=["event.*"], retention=RetentionPolicy.INTEREST
            )
        for service in SERVICES:  # This also updates an existing queue's settings.
            config = ConsumerConfig(durable_name=service, ack_wait=ACK_WAIT_S)
            await streams.add_consumer(STREAM, config)

    async def enqueue(self, event_id: UUID, name: str, body: str) -> None:
        headers = {"Nats-Msg-Id": str(event_id)}
        await self._connection.streams.publish(f"event.{name}", body.encode(), headers=headers)

    async def backlog(self) -> dict[str, int]:
        queues = await self._connection.streams.consumers_info(STREAM)
        return {q.name: (q.num_pending or 0) + (q.num_ack_pending or 0) for q in queues}

    def serve(self) -> None:
        self._readers = self._readers or [
            asyncio.create_task(self._read(s)) for s in self._services
        ]

    async def _read(self, service: str) -> None:
        """Acknowledge each event once it is in the service's outbox, which handles retries."""
        queue = await self._connection.streams.pull_subscribe_bind(service, STREAM)
        while not self._connection.client.is_closed:
            try:
                with suppress(TimeoutError):  # An empty fetch raises.
                    messages = await queue.fetch(BATCH, FETCH_S)
                    await asyncio.to_thread(_store, service, messages)
                    for message in messages:
                        await message.ack()
            except Exception as error:
                if not isinstance(error, (DatabaseError, *NATS_FAILURES)):
                    logger.exception("%s could not read its queue", service)
                await asyncio.sleep(RETRY_S)


def _store(service: str, messages: list[Msg]) -> None:
    events = [
        (UUID((m.headers or {})["Nats-Msg-Id"]), m.subject.partition(".")[2], m.data.decode())
        for m in messages
    ]
    try:
        OutboxEvent.store_received(service, events)
    finally:
        close_old_connections()
