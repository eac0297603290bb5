"""`/healthz`, `/readyz` and `/metrics`. They go round Django's pages, as they are asked often."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from django.conf import settings
from django.db import Error, connection

from fliperama.boot import metrics
from fliperama.boot.asgi_types import Scope, Send, say
from fliperama.bus.transport import carrier

PATHS = ("/healthz", "/readyz", "/metrics")
READY_FOR_S = 0.5
PATIENCE_S = 10
Found = TypeVar("Found")


class CachedProbe(Generic[Found]):
    """Looks on a thread of its own, and once for all who ask at the same time."""

    def __init__(self, look: Callable[[], Found], fresh_s: float = 0) -> None:
        self._look, self._fresh_s = look, fresh_s
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="probe")
        self._latest: asyncio.Future[Found] | None = None
        self._stale_at = 0.0

    async def read(self) -> Found:
        if self._latest is None or (self._latest.done() and time.monotonic() >= self._stale_at):
            self._latest = asyncio.wrap_future(self._thread.submit(self._look_and_tidy))
            self._stale_at = time.monotonic() + self._fresh_s
        return await asyncio.wait_for(asyncio.shield(self._latest), PATIENCE_S)

    def _look_and_tidy(self) -> Found:
        try:
            return self._look()
        finally:
            connection.close()


class ProbeEndpoints:
    def __init__(self) -> None:
        self._trouble = CachedProbe(_trouble, READY_FOR_S)
        self._metrics = CachedProbe(metrics.report)

    async def __call__(self, scope: Scope, send: Send) -> None:
        try:
            status, text = await self._answer(scope)
        except TimeoutError:
            status, text = 503, "The database does not answer."
        await say(send, status, text)

    async def _answer(self, scope: Scope) -> tuple[int, str]:
        if scope["path"] == "/healthz":
            return 200, "ok"
        if scope["path"] == "/readyz":
            trouble = await self._trouble.read()
            return (503, trouble) if trouble else (200, "ok")
        if not metrics.may_read(scope):
            return 403, "Ask from the arcade's own machine, or with FLIPERAMA_METRICS_TOKEN."
        return 200, (await self._metrics.read()).decode().rstrip()


def _trouble() -> str:
    if not carrier().is_connected:
        return "The bus cannot be reached."
    try:
        if settings.CONFIG.has_database:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return "The database cannot be reached."
    return ""
