"""This process's one transport for messages and files, of the class that the settings name."""

from threading import Lock

from django.conf import settings
from django.utils.module_loading import import_string

from fliperama.bus.local import LocalTransport

_transport: LocalTransport | None = None
_lock = Lock()


def get_transport() -> LocalTransport:
    """The first call creates it, so a command that never uses the bus never connects to NATS."""
    global _transport
    if _transport:
        return _transport
    with _lock:
        if _transport is None:
            _transport = import_string(settings.BUS_TRANSPORT)(**settings.BUS_TRANSPORT_OPTIONS)
        return _transport
