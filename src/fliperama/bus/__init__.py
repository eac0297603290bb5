"""How the services reach each other: ask a question, publish an event, push an update."""

from collections.abc import Callable
from functools import partial

import msgspec
from django.db import connection, transaction

from fliperama.bus import transport as carriers
from fliperama.bus.registry import after_outage, consumes, every, handles
from fliperama.contracts.messages import Event, Reply, Request, Update

__all__ = [
    "after_outage",
    "ask",
    "consumes",
    "every",
    "handles",
    "publish",
    "push",
    "push_now",
    "subscribe",
]


def ask(request: Request[Reply]) -> Reply:
    """Get the reply of the service that handles the request, or raise its `Refusal`."""
    if connection.in_atomic_block:
        raise RuntimeError("ask() may wait for another process: call it outside a transaction")
    return carriers.carrier().ask(request)


def publish(event: Event) -> None:
    """Record an event in the transaction of the change that it tells of."""
    from fliperama.bus import outbox  # Models cannot be imported while Django is loading apps.

    if not connection.in_atomic_block:
        raise RuntimeError("publish() belongs in the transaction that makes the change")
    outbox.record(event)


def push(topic: str, update: Update) -> None:
    """Tell the topic's subscribers, once the current transaction has committed."""
    transaction.on_commit(partial(push_now, topic, update))


def push_now(topic: str, update: Update) -> None:
    """For the event loop, where there is no transaction to wait for."""
    carriers.carrier().push(topic, msgspec.json.encode(update).decode())


def subscribe(topic: str, receive: Callable[[str], None]) -> Callable[[], None]:
    """Have updates passed to `receive` as JSON, on any thread. Returns the way to stop."""
    return carriers.carrier().subscribe(topic, receive)
