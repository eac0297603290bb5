"""Requests and updates within one process, where both are function calls."""

from collections.abc import Callable
from threading import Lock
from typing import Any, cast, get_args

import msgspec
from django.conf import settings

from fliperama.bus import registry
from fliperama.contracts.messages import Reason, Refusal, Reply, Request, Update

_subscribers: dict[str, set[Callable[[str], None]]] = {}
_lock = Lock()


def ask(request: Request[Reply]) -> Reply:
    handler = registry.handlers.get(type(request))
    if handler is None:
        raise Refusal(Reason.UNAVAILABLE)
    if not settings.BUS_SERIALISES:
        return cast(Reply, handler(request))
    (reply_type,) = get_args(request.__orig_bases__[0])  # type: ignore[attr-defined]
    return cast(Reply, _copied(handler(_copied(request, type(request))), reply_type))


def push(topic: str, update: Update) -> None:
    with _lock:
        receivers = list(_subscribers.get(topic, ()))
    text = msgspec.json.encode(update).decode()
    for receive in receivers:
        receive(text)


def subscribe(topic: str, receive: Callable[[str], None]) -> Callable[[], None]:
    def stop() -> None:
        with _lock:
            _subscribers[topic].remove(receive)
            if not _subscribers[topic]:
                del _subscribers[topic]

    with _lock:
        _subscribers.setdefault(topic, set()).add(receive)
    return stop


def _copied(message: object, message_type: Any) -> Any:
    """The message as another process would receive it."""
    return msgspec.json.decode(msgspec.json.encode(message), type=message_type)
