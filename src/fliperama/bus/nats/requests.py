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
from fliperama.bus.nats.connection import NATS_FAILURES, TIMEOUT_S, NatsConnection
from fliperama.bus.nats.object_store import ObjectStoreBucket
from fliperama.contracts.health import ServiceRequest
from fliperama.contracts.messages import (
    IdempotentRequest,
    LeafRequest,
    Reason,
    Refusal,
    Reply,
    Request,
)

MAX_INLINE_BYTES = 900_000
"""NATS closes a client that sends over 1 MiB. Anything larger goes through the object store."""
FIRST_RETRY_S = 0.5
"""An idempotent request is resent after this long. The wait doubles, to spare a busy service."""
THREADS = 12
LEAF_THREADS = 2
CLOCK_SKEW_S = 2
Headers = dict[str, str]

logger = logging.getLogger(__name__)


class RemoteError(RuntimeError):
    """The handler failed. Its own log has the traceback, under the same request id."""


class RequestReply:
    """Sends this process's requests, and answers those of other processes on a thread pool."""

    def __init__(
        self,
        connection: NatsConnection,
        parts: Sequence[str],
        call_handler: Callable[[Request[Any]], object],
        is_paused_for_backup: Callable[[], bool],
    ) -> None:
        self._connection, self._parts = connection, parts
        self._call_handler, self._is_paused_for_backup = call_handler, is_paused_for_backup
        self._large_bodies = ObjectStoreBucket(connection, "parcels", lifetime_s=60)
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="request")
        self._leaf_pool = ThreadPoolExecutor(LEAF_THREADS, thread_name_prefix="leaf-request")
        self._subscriptions: dict[str, Subscription] = {}
        self._replies: set[asyncio.Task[None]] = set()

    async def prepare(self) -> None:
        await self._large_bodies.prepare()

    def ask(self, request: Request[Reply]) -> Reply:
        service = request.service if isinstance(request, ServiceRequest) else "any"
        headers = {"Request-Id": tracing.request_id.get(), "Until": str(time.time() + TIMEOUT_S)}
        subject, body = f"ask.{service}.{type(request).__name__}", msgspec.json.encode(request)
        may_retry = isinstance(request, IdempotentRequest)
        body, headers = self._connection.run(self._exchange(subject, body, headers, may_retry))
        if "Refusal" in headers:
            raise Refusal(Reason(headers["Refusal"]), body.decode())
        if "Error" in headers:
            raise RemoteError(f"{type(request).__name__} failed with {headers['Error']}")
        return cast(Reply, msgspec.json.decode(body, type=reply_type(type(request))))

    async def serve(self) -> None:
        for request_type in registry.handlers:
            for service in self._parts if issubclass(request_type, ServiceRequest) else ["any"]:
                if (subject := f"ask.{service}.{request_type.__name__}") not in self._subscriptions:
                    self._subscriptions[subject] = await self._listen(subject, request_type)

    async def stop(self) -> None:
        """Stop accepting requests, and finish those in progress."""
        for subscription in self._subscriptions.values():
            await subscription.unsubscribe()
        await asyncio.gather(*self._replies)

    async def _listen(self, subject: str, request_type: type[Request[Any]]) -> Subscription:
        async def on_message(message: Msg) -> None:
            # The client runs callbacks one at a time, so each request gets a task of its own.
            task = asyncio.create_task(self._reply(request_type, message))
            self._replies.add(task)
            task.add_done_callback(self._replies.discard)

        return await self._connection.client.subscribe(subject, queue="instances", cb=on_message)

    async def _exchange(
        self, subject: str, body: bytes, headers: Headers, may_retry: bool
    ) -> tuple[bytes, Headers]:
        body, headers = await self._offload_if_large(body, headers)
        attempts: list[asyncio.Task[Msg]] = []
        done: set[asyncio.Task[Msg]] = set()
        try:
            while not done:
                asking = self._connection.client.request(
                    subject, body, TIMEOUT_S + 1, headers=headers
                )
                wait_s = FIRST_RETRY_S * 2 ** len(attempts) if may_retry else None
                attempts.append(asyncio.create_task(asking))
                done, _ = await asyncio.wait(attempts, timeout=wait_s, return_when=FIRST_COMPLETED)
        finally:
            for each in attempts:
                each.cancel()
        return await self._load_body(done.pop().result())

    async def _reply(self, request_type: type[Request[Any]], message: Msg) -> None:
        with suppress(*NATS_FAILURES):
            handle = partial(self._handle, request_type, *await self._load_body(message))
            pool = self._leaf_pool if issubclass(request_type, LeafRequest) else self._pool
            reply = await asyncio.get_running_loop().run_in_executor(pool, handle)
            body, headers = await self._offload_if_large(*reply)
            await self._connection.client.publish(message.reply, body, headers=headers or None)

    def _handle(
        self, request_type: type[Request[Any]], body: bytes, headers: Headers
    ) -> tuple[bytes, Headers]:
        tracing.request_id.set(headers.get("Request-Id", ""))
        try:
            # An instance that was frozen must not run a request whose sender has timed out.
            if self._is_paused_for_backup() or time.time() > float(headers["Until"]) + CLOCK_SKEW_S:
                raise Refusal(Reason.UNAVAILABLE)
            return msgspec.json.encode(
                self._call_handler(msgspec.json.decode(body, type=request_type))
            ), {}
        except Refusal as refusal:
            return refusal.detail.encode(), {"Refusal": refusal.reason}
        except Exception as error:
            logger.exception("%s failed", request_type.__name__)
            return b"", {"Error": type(error).__name__}
        finally:
            close_old_connections()

    async def _offload_if_large(self, body: bytes, headers: Headers) -> tuple[bytes, Headers]:
        if len(body) <= MAX_INLINE_BYTES:
            return body, headers
        await self._large_bodies.put(name := uuid4().hex, body)
        return b"", {**headers, "Parcel": name}

    async def _load_body(self, message: Msg) -> tuple[bytes, Headers]:
        headers = message.headers or {}
        body = (
            await self._large_bodies.get(headers["Parcel"]) if "Parcel" in headers else message.data
        )
        if body is None:
            raise TimeoutError("The body has expired from the object store")
        return body, headers
