"""The transport for a single process: messages are function calls, and files are in a folder."""

import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, cast, get_args
from uuid import UUID, uuid4

import msgspec
from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError

from fliperama.bus import registry
from fliperama.contracts.messages import Reason, Refusal, Reply, Request

DATABASE_FAILURES = (OperationalError, InterfaceError, InternalError)
"""What Django raises when the database is unreachable, full or read-only."""

logger = logging.getLogger(__name__)


class LocalTransport:
    """Also the base class of `NatsTransport`, which reuses its list of subscribers."""

    is_distributed = False
    """Whether other processes are on the bus."""

    def __init__(self) -> None:
        self._subscribers: dict[str, set[Callable[[str], None]]] = {}
        self._lock = Lock()

    @property
    def is_connected(self) -> bool:
        return True

    @property
    def is_paused_for_backup(self) -> bool:
        """Whether a backup has asked for writes to stop."""
        return False

    def serve(self) -> None:
        """Start accepting other processes' requests and events."""

    def close(self) -> None:
        pass

    def ask(self, request: Request[Reply]) -> Reply:
        if not settings.BUS_SERIALISES:
            return call_handler(request)
        reply = call_handler(_round_trip(request, type(request)))
        return cast(Reply, _round_trip(reply, reply_type(type(request))))

    def enqueue(self, event_id: UUID, name: str, body: str) -> bool:
        """Put an event in the services' queues. False if there are none: deliver it locally."""
        return False

    def push(self, topic: str, update: str) -> None:
        with self._lock:
            receivers = list(self._subscribers.get(topic, ()))
        for receive in receivers:
            receive(update)

    def subscribe(self, topic: str, receive: Callable[[str], None]) -> Callable[[], None]:
        def unsubscribe() -> None:
            with self._lock:
                self._subscribers[topic].remove(receive)
                if not self._subscribers[topic]:
                    del self._subscribers[topic]
            self._subscribers_changed(topic)

        with self._lock:
            self._subscribers.setdefault(topic, set()).add(receive)
        self._subscribers_changed(topic)
        return unsubscribe

    def put_blob(self, digest: str, data: bytes) -> None:
        path = _path(digest)
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary = path.with_suffix(f".{uuid4().hex}")
        try:
            with temporary.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        except PermissionError:  # Windows cannot replace a file that is being read.
            if not path.exists():
                raise
        finally:
            temporary.unlink(missing_ok=True)

    def get_blob(self, digest: str) -> bytes:
        return _path(digest).read_bytes()

    def delete_blob(self, digest: str) -> None:
        _path(digest).unlink(missing_ok=True)

    def list_blobs(self) -> list[str]:
        return [path.name for path in Path(settings.BLOB_DIR).glob("*/*") if not path.suffix]

    def _subscribers_changed(self, topic: str) -> None:
        """Called when the topic has gained or lost a subscriber."""


def call_handler(request: Request[Reply]) -> Reply:
    handler = registry.handlers.get(type(request))
    if handler is None:
        raise Refusal(Reason.UNAVAILABLE)
    try:
        return cast(Reply, handler(request))
    except DATABASE_FAILURES as error:
        logger.error("%s could not use the database: %s", type(request).__name__, error)
        raise Refusal(Reason.STORAGE) from error


@cache
def reply_type(request_type: type) -> Any:
    return get_args(request_type.__orig_bases__[0])[0]  # type: ignore[attr-defined]


def _round_trip(message: object, message_type: Any) -> Any:
    """Encode and decode the message, to get it as another process would receive it."""
    return msgspec.json.decode(msgspec.json.encode(message), type=message_type)


def _path(digest: str) -> Path:
    return Path(settings.BLOB_DIR, digest[:2], digest)
