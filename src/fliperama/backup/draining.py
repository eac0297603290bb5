"""Drains a cluster of work in progress, so that a backup's databases agree with each other."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F, Q
from django.db.models.functions import Now

from fliperama.backup.databases import ArcadeDatabase
from fliperama.bus.models import OutboxEvent
from fliperama.bus.nats import NatsTransport
from fliperama.bus.transport import get_transport
from fliperama.contracts.health import PingService
from fliperama.contracts.messages import Refusal
from fliperama.runtime.backup_archive import BackupError, NotQuiet
from fliperama.services.matches.leases import hosted_matches
from fliperama.services.matches.models import Match

IDLE_S = 1.5
UNLOAD_S = 3
TIMEOUT_S = 60


@contextmanager
def drained(databases: list[ArcadeDatabase], spares_matches: bool = False) -> Iterator[None]:
    """Pause the bus, and wait until no event is in flight and no match is loaded."""
    bus = get_transport()
    if not isinstance(bus, NatsTransport):
        yield
        return
    _require_consumers(bus)
    if spares_matches:
        with next(db for db in databases if db.holds("matches")).as_default():
            if hosted_matches().exists():
                raise NotQuiet("A match is being played, which a cluster's backup would pause.")
    with bus.pause_for_backup():
        began = busy_at = time.monotonic()
        while time.monotonic() - busy_at < IDLE_S:
            if time.monotonic() - began > UNLOAD_S:
                _release_matches(next(db for db in databases if db.holds("matches")))
            busy = {service for service, waiting in bus.backlog().items() if waiting}
            busy.update(*(database.services for database in databases if _is_busy(database)))
            if busy:
                busy_at = time.monotonic()
            if busy_at - began > TIMEOUT_S:
                raise BackupError(
                    f"After {TIMEOUT_S} s, work still waits in {', '.join(sorted(busy))}. "
                    "See that every service is running, then try again."
                )
            time.sleep(0.1)
        yield
        if not bus.is_connected or any(bus.backlog().values()):
            raise BackupError("The cluster did not stay at rest during the backup. Try again.")


def _require_consumers(bus: NatsTransport) -> None:
    """Fail before stopping any player if a service is down, since its queue would never empty."""
    for service in (service for service, waiting in bus.backlog().items() if waiting):
        try:
            bus.ask(PingService(service))
        except Refusal:
            raise BackupError(f"Events wait for {service}, which is down. Start it.") from None


def _release_matches(database: ArcadeDatabase) -> None:
    """Take every match from its node. A node cannot release one that it has not loaded."""
    with database.as_default():
        Match.objects.filter(outcome=None).exclude(node="").update(node="", fence=F("fence") + 1)


def _is_busy(database: ArcadeDatabase) -> bool:
    with database.as_default():
        being_delivered = Q(attempts=1, error="")
        moving = Q(consumer="") | Q(due_at__lte=Now()) | being_delivered
        if OutboxEvent.objects.filter(moving, is_set_aside=False).exists():
            return True
        return database.holds("matches") and hosted_matches().exists()
