"""The background threads: one relays the outbox, and one runs the chores."""

import logging
import time
from collections.abc import Callable
from threading import Event, Thread

from django.db import connection

from fliperama.bus import outbox, registry, tracing
from fliperama.bus.local import DATABASE_FAILURES
from fliperama.bus.transport import carrier
from fliperama.bus.uptime import uptime
from fliperama.contracts.messages import Refusal

POLL_S = 1.0
FAREWELL_S = 5

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, relays: bool) -> None:
        self._stopping = False
        self._nudge = Event()
        self._troubled: set[Callable[[], object]] = set()
        jobs = [self._do_chores, self._relay] if relays else [self._do_chores]
        self._threads = [Thread(target=job, name=job.__name__, daemon=True) for job in jobs]

    def start(self) -> None:
        if registry.extensions:
            uptime.watch()
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping = True
        outbox.news.set()
        self._nudge.set()
        for thread in self._threads:
            thread.join(FAREWELL_S)

    def _relay(self) -> None:
        while not self._stopping:
            if self._attempt(outbox.relay):
                self._nudge.set()  # Some chores follow up on what the events brought.
            _rest(outbox.news)
        connection.close()

    def _do_chores(self) -> None:
        last_run = dict.fromkeys(registry.chores, time.monotonic())
        while not self._stopping:
            tracing.request_id.set("")
            if registry.extensions and not carrier().is_held:
                self._attempt(uptime.check)
            for chore, seconds in registry.chores.items():
                is_due = time.monotonic() - last_run[chore] >= seconds
                must_wait = chore in registry.deadline_chores and not uptime.steady_s
                if is_due and not must_wait and not carrier().is_held:
                    self._attempt(chore)
                    last_run[chore] = time.monotonic()
            _rest(self._nudge)
        connection.close()

    def _attempt(self, job: Callable[[], object]) -> object:
        """An outage is logged once for each job, and not every second."""
        try:
            outcome = job()
        except (Refusal, *DATABASE_FAILURES) as error:
            if job not in self._troubled and not isinstance(error, Refusal):
                logger.error(
                    "%s cannot use the database, and will keep trying: %s", job.__name__, error
                )
            self._troubled.add(job)
        except Exception:
            logger.exception("%s failed, and will run again", job.__name__)
        else:
            self._troubled.discard(job)
            return outcome
        connection.close()
        return None


def _rest(signal: Event) -> None:
    signal.wait(POLL_S)
    signal.clear()
