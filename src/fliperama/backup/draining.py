"""Brings a cluster to rest, so that its databases agree with each other."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F, Q
from django.db.models.functions import Now

from fliperama.backup.archive import BackupError
from fliperama.backup.databases import ArcadeDatabase
from fliperama.bus.models import Envelope
from fliperama.bus.nats import NatsTransport
from fliperama.bus.transport import carrier
from fliperama.contracts.health import PingService
from fliperama.contracts.messages import Refusal
from fliperama.services.matches.models import Lease, Match

STEADY_S = 1.5
PUT_AWAY_S = 3
PATIENCE_S = 60


@contextmanager
def at_rest(places: list[ArcadeDatabase]) -> Iterator[None]:
    bus = carrier()
    if not isinstance(bus, NatsTransport):
        yield
        return
    _require_readers(bus)
    with bus.holding():
        began = busy_at = time.monotonic()
        while time.monotonic() - busy_at < STEADY_S:
            if time.monotonic() - began > PUT_AWAY_S:
                _take_matches_back(next(place for place in places if place.holds("matches")))
            busy = {service for service, waiting in bus.backlog().items() if waiting}
            busy.update(*(place.services for place in places if _is_busy(place)))
            if busy:
                busy_at = time.monotonic()
            if busy_at - began > PATIENCE_S:
                raise BackupError(
                    f"After {PATIENCE_S} s, work still waits in {', '.join(sorted(busy))}. "
                    "See that every service is running, then try again."
                )
            time.sleep(0.1)
        yield
        if not bus.is_connected or any(bus.backlog().values()):
            raise BackupError("The cluster did not stay at rest during the backup. Try again.")


def _require_readers(bus: NatsTransport) -> None:
    """A queue that nobody reads will not empty, and players need not be stopped to learn that."""
    for service in (service for service, waiting in bus.backlog().items() if waiting):
        try:
            bus.ask(PingService(service))
        except Refusal:
            raise BackupError(f"Events wait for {service}, which is down. Start it.") from None


def _take_matches_back(place: ArcadeDatabase) -> None:
    """A node cannot put away a match that it was given and that nobody came to play."""
    with place.entered():
        Match.objects.filter(outcome=None).exclude(node="").update(node="", fence=F("fence") + 1)


def _is_busy(place: ArcadeDatabase) -> bool:
    with place.entered():
        moving = Q(consumer="") | Q(due_at__lte=Now())
        if Envelope.objects.filter(moving, is_set_aside=False).exists():
            return True
        nodes = Lease.objects.filter(until__gt=Now()).values("address")
        loaded = Match.objects.filter(outcome=None, node__in=nodes)
        return place.holds("matches") and loaded.exists()
