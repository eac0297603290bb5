"""Which function handles each type of request, and which functions consume each type of event."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from fliperama.contracts.messages import Event, Request

Function = TypeVar("Function", bound=Callable[..., Any])

handlers: dict[type[Request[Any]], Callable[[Any], Any]] = {}
consumers: defaultdict[str, dict[str, Callable[[Any], None]]] = defaultdict(dict)
"""Keyed by the event's class name, then by the consumer's name."""
event_types: dict[str, type[Event]] = {}


def handles(request_type: type[Request[Any]]) -> Callable[[Function], Function]:
    """Register the one function that answers this type of request."""

    def register(handler: Function) -> Function:
        handlers[request_type] = handler
        return handler

    return register


def consumes(event_type: type[Event], service: str) -> Callable[[Function], Function]:
    """Register a consumer. It runs in a transaction, which commits only once for each event.

    A consumer is named after its service. A service's second consumer of the same event needs a
    name of its own, such as `stats.ratings`.
    """

    def register(consumer: Function) -> Function:
        event_types[event_type.__name__] = event_type
        consumers[event_type.__name__][service] = consumer
        return consumer

    return register


def service_of(consumer: str) -> str:
    return consumer.partition(".")[0]
