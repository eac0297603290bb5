"""Detects outages, in which players cannot reach the arcade, and extends deadlines after them.

An overload counts as an outage, so that the arcade's own slowness costs nobody a match.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection, HTTPException

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from fliperama.bus import handles, subscribe
from fliperama.bus.transport import get_transport
from fliperama.contracts.health import SLOWNESS_TOPIC, PingService
from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.models import Heartbeat
from fliperama.runtime.proxy_watch import ProxyWatch

CHECK_INTERVAL_S = 1.5
MIN_OUTAGE_S = 4
SLOWNESS_LASTS_S = 1.5
"""An overload is over when no process has reported it for this long."""
ESSENTIAL_SERVICES = ("web", "accounts")
"""Without these, nobody can press Ready or come back to a match."""


DeadlineExtender = Callable[[timedelta], None]
deadline_extenders: defaultdict[str, list[DeadlineExtender]] = defaultdict(list)
"""Keyed by service."""


def after_outage(service: str) -> Callable[[DeadlineExtender], DeadlineExtender]:
    """Register a function that adds an outage's length to the service's deadlines.

    It runs in a transaction, once for each outage, however many instances there are.
    """

    def register(extend: DeadlineExtender) -> DeadlineExtender:
        deadline_extenders[service].append(extend)
        return extend

    return register


@handles(PingService)
def ping(request: PingService) -> None:
    if settings.CONFIG.has_database:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")


class OutageDetector:
    """Treats a gap of `MIN_OUTAGE_S` between two successful checks as an outage.

    It uses wall time, because the monotonic clock stops while a machine is suspended.
    """

    def __init__(self) -> None:
        self._checked_at: float | None = None
        self._up_since = 0.0
        self._slow_until = 0.0
        self._proxy: ProxyWatch | None = None

    @property
    def seconds_since_outage(self) -> float:
        """0 during an outage, and infinite in a process that does not watch for outages."""
        if self._checked_at is None:
            return math.inf
        is_up = time.time() - self._checked_at < MIN_OUTAGE_S and not self._was_slow
        return time.time() - self._up_since if is_up else 0

    @property
    def _was_slow(self) -> bool:
        """Whether there has been an overload since the last successful check."""
        return self._slow_until > (self._checked_at or 0)

    def watch(self) -> None:
        """Start watching. The arcade counts as down until the first check succeeds."""
        if self._checked_at is None:
            subscribe(SLOWNESS_TOPIC, self._note_slowness)
        self._checked_at = 0.0
        has_proxy = settings.CONFIG.public_url and not settings.CONFIG.serves_tls
        if has_proxy and not (settings.PROXY_ADDRESS or self._proxy):
            self._proxy = ProxyWatch(settings.CONFIG.public_url)
            self._proxy.start()

    def check(self) -> None:
        """Raise if players cannot reach the arcade. If an outage has ended, extend deadlines."""
        if abs(time.time() - (self._checked_at or 0)) < CHECK_INTERVAL_S:
            return
        if 0 < self._slow_until - time.time() <= SLOWNESS_LASTS_S:
            return
        for service in ESSENTIAL_SERVICES if get_transport().is_distributed else ():
            get_transport().ask(PingService(service))
        if settings.PROXY_ADDRESS:
            _ping_proxy(settings.PROXY_ADDRESS)
        elif self._proxy and self._proxy.is_down:
            raise Refusal(Reason.UNAVAILABLE)
        _record_heartbeats(0 if self._was_slow else MIN_OUTAGE_S)
        if not self.seconds_since_outage:
            self._up_since = time.time()
        self._checked_at = time.time()

    def _note_slowness(self, _update: str) -> None:
        self._slow_until = time.time() + SLOWNESS_LASTS_S


def _ping_proxy(address: str) -> None:
    """Any response shows that the proxy is up, even a redirect to HTTPS."""
    try:
        with closing(HTTPConnection(address, timeout=MIN_OUTAGE_S)) as proxy:
            proxy.request("HEAD", "/healthz")
            proxy.getresponse()
    except (OSError, HTTPException) as error:
        raise Refusal(Reason.UNAVAILABLE) from error


@transaction.atomic
def _record_heartbeats(min_outage_s: float) -> None:
    """Renew each service's heartbeat, and extend its deadlines if the last one is too old."""
    for service, extenders in deadline_extenders.items():
        heartbeat, _ = Heartbeat.objects.select_for_update().get_or_create(service=service)
        lost, heartbeat.at = timezone.now() - heartbeat.at, timezone.now()
        heartbeat.save()
        for extend in extenders if lost >= timedelta(seconds=min_outage_s) else ():
            extend(lost)


uptime = OutageDetector()
