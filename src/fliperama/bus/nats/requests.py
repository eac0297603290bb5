"""Requests and replies over NATS. A service's instances share its subjects as a queue group."""

import asyncio
import logging
import time
from asyncio import FIRST_COMPLETED
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, cast
from uuid import uuid4

import msgspec
from django.db import close_old_connections
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from fliperama.bus import registry, tracing
from fliperama.bus.local import reply_type
from fliperama.bus.nats.connection import FAILURES, TIMEOUT_S, NatsConnection
from fliperama.bus.nats.object_store import Bucket
from fliperama.contracts.health import ServiceRequest
from fliperama.contracts.messages import (
    IdempotentRequest,
    LeafRequest,
    Refusal,
    RefusalReason,
    Reply,
    Request,
)

MAX_BYTES = 900_000
"""NATS closes a client that sends over 1 MiB. Anything larger goes through the object store."""
REPEAT_S = 0.5
"""It doubles each time, so that a service that is only busy is not buried."""
THREADS = 12
LEAF_THREADS = 2
CLOCK_SKEW_S = 2
Headers = dict[str, str]

logger = logging.getLogger(__name__)


class RemoteError(RuntimeError):
    """The handler failed. Its own log has the traceback, under the same request id."""


class RequestReply:
    def __init__(
        self,
        link: NatsConnection,
        parts: Sequence[str],
        answer: Callable[[Request[Any]], object],
        is_held: Callable[[], bool],
    ) -> None:
        self._link, self._parts, self._answer, self._is_held = link, parts, answer, is_held
        self._parcels = Bucket(link, "parcels", lifetime_s=60)
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="request")
        self._leaf_pool = ThreadPoolExecutor(LEAF_THREADS, thread_name_prefix="leaf-request")
        self._subscriptions: dict[str, Subscription] = {}
        self._replies: set[asyncio.Task[None]] = set()

    async def prepare(self) -> None:
        await self._parcels.prepare()

    def ask(self, request: Request[Reply]) -> Reply:
        service = request.service if isinstance(request, ServiceRequest) else "any"
        headers = {"Request-Id": tracing.request_id.get(), "Until": str(time.time() + TIMEOUT_S)}
        subject, body = f"ask.{service}.{type(request).__name__}", msgspec.json.encode(request)
        repeats = isinstance(request, IdempotentRequest)
        body, headers = self._link.run(self._exchange(subject, body, headers, repeats))
        if "Refusal" in headers:
            raise Refusal(RefusalReason(headers["Refusal"]), body.decode())
        if "Error" in headers:
            raise RemoteError(f"{type(request).__name__} failed with {headers['Error']}")
        return cast(Reply, msgspec.json.decode(body, type=reply_type(type(request))))

    async def serve(self) -> None:
        for kind in registry.handlers:
            for service in self._parts if issubclass(kind, ServiceRequest) else ["any"]:
                if (subject := f"ask.{service}.{kind.__name__}") not in self._subscriptions:
                    self._subscriptions[subject] = await self._listen(subject, kind)

    async def stop(self) -> None:
        """Answer what has already been taken."""
        for subscription in self._subscriptions.values():
            await subscription.unsubscribe()
        await asyncio.gather(*self._replies)

    async def _listen(self, subject: str, kind: type[Request[Any]]) -> Subscription:
        async def take(message: Msg) -> None:  # The client calls this for one message at a time.
            task = asyncio.create_task(self._reply(kind, message))
            self._replies.add(task)
            task.add_done_callback(self._replies.discard)

        return await self._link.client.subscribe(subject, queue="instances", cb=take)

    async def _exchange(
        self, subject: str, body: bytes, headers: Headers, repeats: bool
    ) -> tuple[bytes, Headers]:
        body, headers = await self._packed(body, headers)
        tries: list[asyncio.Task[Msg]] = []
        done: set[asyncio.Task[Msg]] = set()
        try:
            while not done:
                asking = self._link.client.request(subject, body, TIMEOUT_S + 1, headers=headers)
                wait_s = REPEAT_S * 2 ** len(tries) if repeats else None
                tries.append(asyncio.create_task(asking))
                done, _ = await asyncio.wait(tries, timeout=wait_s, return_when=FIRST_COMPLETED)
        finally:
            for each in tries:
                each.cancel()
        return await self._unpacked(done.pop().result())

    async def _reply(self, kind: type[Request[Any]], message: Msg) -> None:
        with suppress(*FAILURES):
            handle = partial(self._handle, kind, *await self._unpacked(message))
            pool = self._leaf_pool if issubclass(kind, LeafRequest) else self._pool
            reply = await asyncio.get_running_loop().run_in_executor(pool, handle)
            body, headers = await self._packed(*reply)
            await self._link.client.publish(message.reply, body, headers=headers or None)

    def _handle(
        self, kind: type[Request[Any]], body: bytes, headers: Headers
    ) -> tuple[bytes, Headers]:
        tracing.request_id.set(headers.get("Request-Id", ""))
        try:
            # An instance that was frozen must not carry out what its asker has long given up.
            if self._is_held() or time.time() > float(headers["Until"]) + CLOCK_SKEW_S:
                raise Refusal(RefusalReason.UNAVAILABLE)
            return msgspec.json.encode(self._answer(msgspec.json.decode(body, type=kind))), {}
        except Refusal as refusal:
            return refusal.detail.encode(), {"Refusal": refusal.reason}
        except Exception as error:
            logger.exception("%s failed", kind.__name__)
            return b"", {"Error": type(error).__name__}
        finally:
            close_old_connections()

    async def _packed(self, body: bytes, headers: Headers) -> tuple[bytes, Headers]:
        if len(body) <= MAX_BYTES:
            return body, headers
        await self._parcels.put(name := uuid4().hex, body)
        return b"", {**headers, "Parcel": name}

    async def _unpacked(self, message: Msg) -> tuple[bytes, Headers]:
        headers = message.headers or {}
        body = await self._parcels.get(headers["Parcel"]) if "Parcel" in headers else message.data
        if body is None:
            raise TimeoutError("The parcel has expired")
        return body, headers
