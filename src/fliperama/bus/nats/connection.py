"""The connection to NATS, on a thread of its own so that plain Django code can wait for it."""

import asyncio
import logging
import os
import signal
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from threading import Event, Thread
from typing import Any, TypeVar

from nats.aio.client import Client
from nats.errors import Error

from fliperama.contracts.messages import Refusal, RefusalReason

Returned = TypeVar("Returned")

TIMEOUT_S = 5.0
RETRY_S = 0.3
FAILURES = (Error, OSError)
"""`TimeoutError` is among them."""

logger = logging.getLogger(__name__)
logging.getLogger("nats").setLevel(logging.CRITICAL)


class NatsConnection:
    def __init__(self, url: str, name: str, prepare: Callable[[], Awaitable[None]]) -> None:
        self.client = Client()
        self.streams = self.client.jetstream(timeout=TIMEOUT_S)
        self._url, self._name, self._prepare = url, name, prepare
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="nats", daemon=True)
        self._prepared = Event()
        self._last_complaint = ""

    @property
    def is_ready(self) -> bool:
        return self._prepared.is_set() and self.client.is_connected

    def open(self) -> None:
        self._thread.start()
        self.start(self._connect())
        self._prepared.wait(TIMEOUT_S)

    def wait_until_ready(self) -> None:
        while not self._prepared.wait(1):  # In steps, so that Ctrl-C is heard.
            pass

    def close(self) -> None:
        self._prepared.clear()
        with suppress(*FAILURES):
            self.start(self._hang_up()).result(TIMEOUT_S)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def start(self, work: Coroutine[Any, Any, Returned]) -> Future[Returned]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def run(self, work: Coroutine[Any, Any, Returned], timeout_s: float = TIMEOUT_S) -> Returned:
        """Refuses at once while the link is down: the client would keep the message for later."""
        if not self.is_ready:
            work.close()
            raise Refusal(RefusalReason.UNAVAILABLE)
        future = self.start(work)
        try:
            return future.result(timeout_s)
        except FAILURES as error:
            future.cancel()
            raise Refusal(RefusalReason.UNAVAILABLE) from error

    async def _connect(self) -> None:
        await self.client.connect(
            self._url.split(","),
            name=self._name,
            max_reconnect_attempts=-1,
            reconnect_time_wait=RETRY_S,  # type: ignore[arg-type]
            ping_interval=2,
            error_cb=self._complain,
            reconnected_cb=self._reconnected,
            closed_cb=self._closed,
        )
        await self._settle_in()

    async def _reconnected(self) -> None:
        logger.warning("Connected to NATS again")
        self.start(self._settle_in())

    async def _closed(self) -> None:
        """After most of the server's errors the client never reconnects, so the process must."""
        if self._prepared.is_set():
            logger.error("NATS has closed the connection (%r). Stopping", self.client.last_error)
            os.kill(os.getpid(), signal.SIGTERM)

    async def _settle_in(self) -> None:
        while True:
            try:
                await self._prepare()
            except FAILURES as error:
                await self._complain(error)
                await asyncio.sleep(RETRY_S)
            else:
                self._last_complaint = ""
                self._prepared.set()
                return

    async def _complain(self, error: Exception) -> None:
        if repr(error) != self._last_complaint:
            self._last_complaint = repr(error)
            logger.warning("Cannot use NATS, and will keep trying: %r", error)

    async def _hang_up(self) -> None:
        with suppress(*FAILURES):
            await self.client.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
