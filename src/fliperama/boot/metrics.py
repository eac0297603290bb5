"""The Prometheus metrics of every process, and who may read them."""

import asyncio
import os
import time
from contextlib import suppress
from hmac import compare_digest

from django.conf import settings
from django.db import Error
from django.http.request import split_domain_port
from prometheus_client import Gauge, Histogram, generate_latest

from fliperama.boot.asgi_types import Scope, header
from fliperama.bus.transport import get_transport
from fliperama.contracts.messages import Refusal
from fliperama.frontend.proxies import is_loopback, is_proxied

LAG_EVERY_S = 0.25

SOCKETS = Gauge("fliperama_sockets", "Open WebSockets", ["endpoint"])
LOOP_LAG = Histogram(
    "fliperama_loop_lag_seconds",
    "How late the event loop wakes from a sleep",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5),
)
QUEUE_DEPTH = Gauge("fliperama_queue_depth", "Events that are waiting", ["queue"])
WAITING = Gauge("fliperama_waiting", "Requests and updates that wait for a thread", ["priority"])


async def watch_load() -> None:
    """Measure how late the event loop runs, and report how long work is waiting."""
    # These need Django to be set up, and this file is imported before that.
    from fliperama.bus import outbox
    from fliperama.runtime import overload
    from fliperama.runtime.work_queue import work_queue

    while True:
        due = time.monotonic() + LAG_EVERY_S
        await asyncio.sleep(LAG_EVERY_S)
        LOOP_LAG.observe(lag_s := max(0, time.monotonic() - due))
        overload.report(max(lag_s, work_queue().longest_wait_s, outbox.lag_s()))
        for priority, lane in work_queue().lanes.items():
            WAITING.labels(priority.value).set(lane.length)


def report() -> bytes:
    """The text of `/metrics`, without any queue that cannot be reached."""
    QUEUE_DEPTH.clear()
    with suppress(Error):
        _measure_outbox()
    with suppress(Refusal):
        _measure_queues()
    return generate_latest()


def may_read(scope: Scope) -> bool:
    if token := os.environ.get("FLIPERAMA_METRICS_TOKEN"):
        given = header(scope, b"authorization") or ""
        if compare_digest(given.encode(), f"Bearer {token}".encode()):
            return True
    if is_proxied((name.decode("latin-1") for name, _ in scope["headers"]), scope["http_version"]):
        return False
    host, _port = split_domain_port(header(scope, b"host") or "")
    return is_loopback(scope["client"][0]) and is_loopback(host.strip("[]"))


def _measure_outbox() -> None:
    from fliperama.bus.models import OutboxEvent  # This file is imported before Django is set up.

    if settings.CONFIG.has_database:
        for queue, is_set_aside in (("outbox", False), ("set_aside", True)):
            depth = OutboxEvent.objects.filter(is_set_aside=is_set_aside).count()
            QUEUE_DEPTH.labels(queue).set(depth)


def _measure_queues() -> None:
    if backlog := getattr(get_transport(), "backlog", None):
        for service, depth in backlog().items():
            QUEUE_DEPTH.labels(service).set(depth)
