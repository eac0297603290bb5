"""What every service answers about itself, and the events that it could not take."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reply, Request

SERVICES = ("accounts", "lobby", "matches", "tournaments", "stats", "chat", "songs")
"""Those that have a database and consume events, which is all but `web`."""
APPS_IN_EVERY_DATABASE = ("bus", "runtime")
"""The Django apps of which each service's database has its own tables."""
RECONNECTED_TOPIC = "reconnected"
"""A process's own subscribers hear this when it may have missed updates."""


class ServiceRequest(Request[Reply], frozen=True):
    service: str


class PingService(ServiceRequest[None], frozen=True):
    """Refused unless an instance is up and can reach its database."""


class StuckEvent(Struct, frozen=True):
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
    """For admins: try it again, or else throw it away."""

    actor: Actor
    stuck_event_id: UUID
    should_retry: bool
