"""The bus within one process, where messages are function calls and files are in a folder."""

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
from fliperama.contracts.messages import Refusal, RefusalReason, Reply, Request

DATABASE_FAILURES = (OperationalError, InterfaceError, InternalError)
"""It is out of reach, full or read-only."""

logger = logging.getLogger(__name__)


class LocalTransport:
    is_shared = False
    """Whether other processes are on the bus."""

    def __init__(self) -> None:
        self._subscribers: dict[str, set[Callable[[str], None]]] = {}
        self._lock = Lock()

    @property
    def is_connected(self) -> bool:
        return True

    @property
    def is_held(self) -> bool:
        """Whether a backup has asked for writes to stop."""
        return False

    def serve(self) -> None:
        """Begin to take other processes' requests and events."""

    def close(self) -> None:
        pass

    def ask(self, request: Request[Reply]) -> Reply:
        if not settings.BUS_SERIALISES:
            return answer(request)
        reply = answer(_copied(request, type(request)))
        return cast(Reply, _copied(reply, reply_type(type(request))))

    def send(self, event_id: UUID, name: str, body: str) -> bool:
        """Hand an event to the queues. False if there are none, and it is to be delivered here."""
        return False

    def push(self, topic: str, update: str) -> None:
        with self._lock:
            receivers = list(self._subscribers.get(topic, ()))
        for receive in receivers:
            receive(update)

    def subscribe(self, topic: str, receive: Callable[[str], None]) -> Callable[[], None]:
        def stop() -> None:
            with self._lock:
                self._subscribers[topic].remove(receive)
                if not self._subscribers[topic]:
                    del self._subscribers[topic]
            self._notice(topic)

        with self._lock:
            self._subscribers.setdefault(topic, set()).add(receive)
        self._notice(topic)
        return stop

    def put_blob(self, digest: str, data: bytes) -> None:
        path = _path(digest)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{uuid4().hex}")
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except PermissionError:  # Windows replaces no file that is being read.
            if not path.exists():
                raise
        finally:
            draft.unlink(missing_ok=True)

    def get_blob(self, digest: str) -> bytes:
        return _path(digest).read_bytes()

    def delete_blob(self, digest: str) -> None:
        _path(digest).unlink(missing_ok=True)

    def list_blobs(self) -> list[str]:
        return [path.name for path in Path(settings.BLOB_DIR).glob("*/*") if not path.suffix]

    def _notice(self, topic: str) -> None:
        """The topic has gained or lost a subscriber."""


def answer(request: Request[Reply]) -> Reply:
    handler = registry.handlers.get(type(request))
    if handler is None:
        raise Refusal(RefusalReason.UNAVAILABLE)
    try:
        return cast(Reply, handler(request))
    except DATABASE_FAILURES as error:
        logger.error("%s could not use the database: %s", type(request).__name__, error)
        raise Refusal(RefusalReason.STORAGE) from error


@cache
def reply_type(request_type: type) -> Any:
    return get_args(request_type.__orig_bases__[0])[0]  # type: ignore[attr-defined]


def _copied(message: object, message_type: Any) -> Any:
    """The message as another process would receive it."""
    return msgspec.json.decode(msgspec.json.encode(message), type=message_type)


def _path(digest: str) -> Path:
    return Path(settings.BLOB_DIR, digest[:2], digest)
