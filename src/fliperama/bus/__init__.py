"""How the services reach each other: ask a question, publish an event, push an update."""

from collections.abc import Callable
from functools import partial

import msgspec
from django.apps import apps as installed_apps
from django.db import connection, transaction

from fliperama.bus.registry import consumes, handles
from fliperama.bus.transport import get_transport
from fliperama.contracts.messages import Event, Reply, Request, Update

__all__ = ["ask", "consumes", "handles", "publish", "push", "push_now", "subscribe"]


def ask(request: Request[Reply]) -> Reply:
    """Get the reply of the service that handles the request, or raise its `Refusal`."""
    if connection.in_atomic_block:
        raise RuntimeError("ask() may wait for another process: call it outside a transaction")
    return get_transport().ask(request)


def publish(event: Event) -> None:
    """Store an event in the outbox, in the same transaction as the change that it reports."""
    if not connection.in_atomic_block:
        raise RuntimeError("publish() belongs in the transaction that makes the change")
    # Django imports an app's package before any model may be imported.
    installed_apps.get_model("bus", "OutboxEvent").store_published(event)


def push(topic: str, update: Update) -> None:
    """Send an update to the topic's subscribers, once the current transaction has committed."""
    transaction.on_commit(partial(push_now, topic, update))


def push_now(topic: str, update: Update) -> None:
    """Send an update at once. For code on the event loop, which has no transaction to wait for."""
    get_transport().push(topic, msgspec.json.encode(update).decode())


def subscribe(topic: str, receive: Callable[[str], None]) -> Callable[[], None]:
    """Pass each update to `receive` as JSON, on any thread. Returns the function to unsubscribe."""
    return get_transport().subscribe(topic, receive)
