"""The requests that every service answers: whether it is up, and which events are stuck."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reply, Request, Update

SERVICES = ("accounts", "lobby", "matches", "tournaments", "stats", "chat", "songs")
"""The parts that have a database and consume events: all but `web`."""
APPS_IN_EVERY_DATABASE = ("bus", "runtime")
"""The Django apps of which each service's database has its own tables."""
RECONNECTED_TOPIC = "reconnected"
"""Pushed when a process has reconnected to NATS, so that updates to or from it may be lost."""
SLOWNESS_TOPIC = "slowness"


class Reconnected(Update, frozen=True):
    pass


class RunningSlowly(Update, frozen=True):
    """A process is overloaded. It repeats this several times a second for as long as that lasts."""


class ServiceRequest(Request[Reply], frozen=True):
    """A request that every service handles, so it names the one that should answer."""

    service: str


class PingService(ServiceRequest[None], frozen=True):
    """Refused unless an instance is up and can reach its database."""


class StuckEvent(Struct, frozen=True):
    """An event that was set aside because its consumer failed on every attempt."""

    id: UUID
    name: str
    consumer: str
    body: str
    error: str
    attempts: int
    failed_at: datetime


class ListStuckEvents(ServiceRequest[list[StuckEvent]], frozen=True):
    """For admins. The oldest first."""

    actor: Actor


class ResolveStuckEvent(ServiceRequest[None], frozen=True):
    """For admins: retry the event, or discard it."""

    actor: Actor
    stuck_event_id: UUID
    should_retry: bool
