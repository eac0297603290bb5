"""Chooses what carries this process's messages and files."""

from threading import Lock

from django.conf import settings

from fliperama.bus.local import LocalTransport

_chosen: LocalTransport | None = None
_lock = Lock()


def carrier() -> LocalTransport:
    global _chosen
    if _chosen:
        return _chosen
    with _lock:
        if _chosen is None and settings.NATS_URL:
            from fliperama.bus.nats import NatsTransport  # One machine never loads the client.

            _chosen = NatsTransport(settings.NATS_URL, settings.CONFIG.parts)
        _chosen = _chosen or LocalTransport()
        return _chosen
