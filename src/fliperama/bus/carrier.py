"""Chooses what carries this process's messages and files."""

from threading import Lock

from django.conf import settings

from fliperama.bus.local import Local

_chosen: Local | None = None
_lock = Lock()


def carrier() -> Local:
    global _chosen
    if _chosen:
        return _chosen
    with _lock:
        if _chosen is None and settings.NATS_URL:
            from fliperama.bus.nats import Nats  # One machine never loads the client.

            _chosen = Nats(settings.NATS_URL, settings.CONFIG.parts)
        _chosen = _chosen or Local()
        return _chosen
