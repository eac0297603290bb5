"""Which function answers each request, consumes each event, and runs every so often."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from fliperama.contracts.messages import Event, Request

Function = TypeVar("Function", bound=Callable[..., Any])

handlers: dict[type[Request[Any]], Callable[[Any], Any]] = {}
consumers: defaultdict[str, dict[str, Callable[[Any], None]]] = defaultdict(dict)
"""By the event's name, then by the consuming service."""
event_types: dict[str, type[Event]] = {}
chores: dict[Callable[[], None], float] = {}


def handles(request_type: type[Request[Any]]) -> Callable[[Function], Function]:
    def register(handler: Function) -> Function:
        handlers[request_type] = handler
        return handler

    return register


def consumes(event_type: type[Event], service: str) -> Callable[[Function], Function]:
    """The function runs in a transaction, and its changes are made once for each event."""

    def register(consumer: Function) -> Function:
        event_types[event_type.__name__] = event_type
        consumers[event_type.__name__][service] = consumer
        return consumer

    return register


def every(seconds: float) -> Callable[[Function], Function]:
    """Run a chore this often, and first this long after the start."""

    def register(chore: Function) -> Function:
        chores[chore] = seconds
        return chore

    return register
