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

from fliperama.contracts.messages import Reason, Refusal

Returned = TypeVar("Returned")

TIMEOUT_S = 5.0
RETRY_S = 0.3
NATS_FAILURES = (Error, OSError)
"""This includes `TimeoutError`, which is an `OSError`."""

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
        self._last_logged_error = ""

    @property
    def is_ready(self) -> bool:
        return self._prepared.is_set() and self.client.is_connected

    def open(self) -> None:
        self._thread.start()
        self.start(self._connect())
        self._prepared.wait(TIMEOUT_S)

    def wait_until_ready(self) -> None:
        while not self._prepared.wait(1):  # Short waits, so that Ctrl-C can interrupt.
            pass

    def close(self) -> None:
        self._prepared.clear()
        with suppress(*NATS_FAILURES):
            self.start(self._disconnect()).result(TIMEOUT_S)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def start(self, coroutine: Coroutine[Any, Any, Returned]) -> Future[Returned]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def run(
        self, coroutine: Coroutine[Any, Any, Returned], timeout_s: float = TIMEOUT_S
    ) -> Returned:
        """Wait for the result. While disconnected, refuse: the client would send it too late."""
        if not self.is_ready:
            coroutine.close()
            raise Refusal(Reason.UNAVAILABLE)
        future = self.start(coroutine)
        try:
            return future.result(timeout_s)
        except NATS_FAILURES as error:
            future.cancel()
            raise Refusal(Reason.UNAVAILABLE) from error

    async def _connect(self) -> None:
        await self.client.connect(
            self._url.split(","),
            name=self._name,
            max_reconnect_attempts=-1,
            reconnect_time_wait=RETRY_S,  # type: ignore[arg-type]
            ping_interval=2,
            error_cb=self._log_error,
            reconnected_cb=self._reconnected,
            closed_cb=self._closed,
        )
        await self._prepare_until_done()

    async def _reconnected(self) -> None:
        logger.warning("Connected to NATS again")
        self.start(self._prepare_until_done())

    async def _closed(self) -> None:
        """After most server errors the client never reconnects, so exit and be restarted."""
        if self._prepared.is_set():
            logger.error("NATS has closed the connection (%r). Stopping", self.client.last_error)
            os.kill(os.getpid(), signal.SIGTERM)

    async def _prepare_until_done(self) -> None:
        while True:
            try:
                await self._prepare()
            except NATS_FAILURES as error:
                await self._log_error(error)
                await asyncio.sleep(RETRY_S)
            else:
                self._last_logged_error = ""
                self._prepared.set()
                return

    async def _log_error(self, error: Exception) -> None:
        if repr(error) != self._last_logged_error:
            self._last_logged_error = repr(error)
            logger.warning("Cannot use NATS, and will keep trying: %r", error)

    async def _disconnect(self) -> None:
        with suppress(*NATS_FAILURES):
            await self.client.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
