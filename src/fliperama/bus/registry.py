"""Which function answers each request, consumes each event, and runs every so often."""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from fliperama.contracts.messages import Event, Request

Function = TypeVar("Function", bound=Callable[..., Any])

handlers: dict[type[Request[Any]], Callable[[Any], Any]] = {}
consumers: defaultdict[str, dict[str, Callable[[Any], None]]] = defaultdict(dict)
"""By the event's name, then by the consuming service."""
event_types: dict[str, type[Event]] = {}
chores: dict[Callable[[], None], float] = {}
deadline_chores: set[Callable[[], None]] = set()
extensions: defaultdict[str, list[Callable[[timedelta], None]]] = defaultdict(list)


def handles(request_type: type[Request[Any]]) -> Callable[[Function], Function]:
    def register(handler: Function) -> Function:
        handlers[request_type] = handler
        return handler

    return register


def consumes(event_type: type[Event], service: str) -> Callable[[Function], Function]:
    """The function runs in a transaction, and its changes are made once for each event.

    A service's second consumer of an event adds a dot and a word to its name.
    """

    def register(consumer: Function) -> Function:
        event_types[event_type.__name__] = event_type
        consumers[event_type.__name__][service] = consumer
        return consumer

    return register


def service_of(consumer: str) -> str:
    return consumer.partition(".")[0]


def every(seconds: float, *, is_deadline: bool = False) -> Callable[[Function], Function]:
    """Run a chore this often, and first this long after the start. Each instance runs it.

    One that enforces a deadline waits out an outage, and runs after `after_outage` has.
    """

    def register(chore: Function) -> Function:
        chores[chore] = seconds
        if is_deadline:
            deadline_chores.add(chore)
        return chore

    return register


def after_outage(service: str) -> Callable[[Function], Function]:
    """The function gets the time that was lost, once, in a transaction, to add to deadlines."""

    def register(extend: Function) -> Function:
        extensions[service].append(extend)
        return extend

    return register
