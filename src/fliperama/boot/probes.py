"""Serves `/healthz`, `/readyz` and `/metrics`. They are polled often, so they bypass Django."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from django.db import connection

from fliperama.boot import metrics, readiness
from fliperama.boot.asgi_types import Scope, Send, send_text

PATHS = ("/healthz", "/readyz", "/metrics")
READY_CACHE_S = 0.5
TIMEOUT_S = 10
Value = TypeVar("Value")


class CachedProbe(Generic[Value]):
    """Runs a blocking check on its own thread, once for all the requests that are waiting."""

    def __init__(self, check: Callable[[], Value], fresh_s: float = 0) -> None:
        self._check, self._fresh_s = check, fresh_s
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="probe")
        self._latest: asyncio.Future[Value] | None = None
        self._stale_at = 0.0

    async def read(self) -> Value:
        if self._latest is None or (self._latest.done() and time.monotonic() >= self._stale_at):
            self._latest = asyncio.wrap_future(self._thread.submit(self._check))
            self._stale_at = time.monotonic() + self._fresh_s
        return await asyncio.wait_for(asyncio.shield(self._latest), TIMEOUT_S)


class ProbeEndpoints:
    def __init__(self) -> None:
        self._readiness = CachedProbe(readiness.problem, READY_CACHE_S)
        self._metrics = CachedProbe(_report_metrics)

    async def __call__(self, scope: Scope, send: Send) -> None:
        try:
            status, text = await self._answer(scope)
        except TimeoutError:
            status, text = 503, "The database does not answer."
        await send_text(send, status, text)

    async def _answer(self, scope: Scope) -> tuple[int, str]:
        if scope["path"] == "/healthz":
            return 200, "ok"
        if scope["path"] == "/readyz":
            problem = await self._readiness.read()
            return (503, problem) if problem else (200, "ok")
        if not metrics.may_read(scope):
            return 403, "Ask from the arcade's own machine, or with FLIPERAMA_METRICS_TOKEN."
        return 200, (await self._metrics.read()).decode().rstrip()


def _report_metrics() -> bytes:
    try:
        return metrics.report()
    finally:
        connection.close()
