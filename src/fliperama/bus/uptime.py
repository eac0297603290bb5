"""Notices when players could not reach the arcade, so that the time counts against nobody."""

import math
import time
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection, HTTPException

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama.bus import registry
from fliperama.bus.models import Heartbeat
from fliperama.bus.proxy_watch import ProxyWatch
from fliperama.bus.transport import carrier
from fliperama.contracts.health import PingService
from fliperama.contracts.messages import Refusal, RefusalReason

CHECK_S = 1.5
OUTAGE_S = 4
GATEWAYS = ("web", "accounts")
"""Without these, nobody can press Ready or come back to a match."""


class OutageDetector:
    """Wall time, because a suspended machine's monotonic clock stands still."""

    def __init__(self) -> None:
        self._checked_at: float | None = None
        self._whole_since = 0.0
        self._proxy: ProxyWatch | None = None

    @property
    def steady_s(self) -> float:
        """How long it is since the last outage. During one, 0."""
        if self._checked_at is None:
            return math.inf
        return time.time() - self._whole_since if time.time() - self._checked_at < OUTAGE_S else 0

    def watch(self) -> None:
        self._checked_at = 0.0
        if settings.CONFIG.public_url and not (settings.PROXY_ADDRESS or self._proxy):
            self._proxy = ProxyWatch(settings.CONFIG.public_url)
            self._proxy.start()

    def check(self) -> None:
        """Raises if the arcade is not whole. When it is again, deadlines get the lost time back."""
        if abs(time.time() - (self._checked_at or 0)) < CHECK_S:
            return
        for service in GATEWAYS if carrier().is_shared else ():
            carrier().ask(PingService(service))
        if settings.PROXY_ADDRESS:
            _knock(settings.PROXY_ADDRESS)
        elif self._proxy and self._proxy.is_down:
            raise Refusal(RefusalReason.UNAVAILABLE)
        _give_back_lost_time()
        if not self.steady_s:
            self._whole_since = time.time()
        self._checked_at = time.time()


def _knock(address: str) -> None:
    """Any answer will do, even a redirect to HTTPS."""
    try:
        with closing(HTTPConnection(address, timeout=OUTAGE_S)) as proxy:
            proxy.request("HEAD", "/healthz")
            proxy.getresponse()
    except (OSError, HTTPException) as error:
        raise Refusal(RefusalReason.UNAVAILABLE) from error


@transaction.atomic
def _give_back_lost_time() -> None:
    for service, extensions in registry.extensions.items():
        beat, _ = Heartbeat.objects.select_for_update().get_or_create(service=service)
        lost, beat.at = timezone.now() - beat.at, timezone.now()
        beat.save()
        for extend in extensions if lost >= timedelta(seconds=OUTAGE_S) else ():
            extend(lost)


uptime = OutageDetector()
