"""The background thread that relays the outbox and runs the chores."""

import logging
import time
from collections.abc import Callable
from threading import Thread

from django.db import connection

from fliperama.bus import outbox, registry

POLL_S = 1.0

logger = logging.getLogger(__name__)


class Worker(Thread):
    def __init__(self, relays: bool) -> None:
        super().__init__(name="bus", daemon=True)
        self._relays = relays
        self._stopping = False

    def run(self) -> None:
        last_run = dict.fromkeys(registry.chores, time.monotonic())
        while not self._stopping:
            if self._relays:
                _attempt(outbox.relay)
            for chore, seconds in registry.chores.items():
                if time.monotonic() - last_run[chore] >= seconds:
                    _attempt(chore)
                    last_run[chore] = time.monotonic()
            outbox.news.wait(POLL_S)
            outbox.news.clear()
        connection.close()

    def stop(self) -> None:
        self._stopping = True
        outbox.news.set()
        self.join()


def _attempt(job: Callable[[], None]) -> None:
    try:
        job()
    except Exception:
        logger.exception("%s failed, and will run again", job.__name__)
        connection.close()
