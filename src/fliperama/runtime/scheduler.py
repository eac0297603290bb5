"""The background threads of a process: they run the periodic jobs and relay the outbox."""

import logging
import math
import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread

from django.db import close_old_connections, connection

from fliperama.bus import outbox, tracing
from fliperama.bus.local import DATABASE_FAILURES
from fliperama.bus.models import outbox_changed
from fliperama.bus.transport import get_transport
from fliperama.contracts.messages import Refusal
from fliperama.runtime import periodic_jobs
from fliperama.runtime.periodic_jobs import PeriodicJob, every
from fliperama.runtime.uptime import deadline_extenders, uptime
from fliperama.runtime.work_queue import work_queue

POLL_S = 1.0
MAX_DISPATCHES_PER_POLL = 4
STOP_TIMEOUT_S = 5
MAX_DELAY_WHEN_BUSY_S = 5
"""Ordinary jobs, such as building reports, give way for this long to people who are waiting."""
SHARED_THREADS = 3
"""Ordinary jobs share these. More would compete with matches for the GIL and with requests for
database connections."""

JobQueue = SimpleQueue[PeriodicJob | None]

logger = logging.getLogger(__name__)

every(seconds=3600)(outbox.delete_old_consumed_events)


class Scheduler:
    """Runs jobs in parallel, so that a slow one delays only its own next run.

    Each deadline job has a thread of its own, and so have the outage check and the outbox relay.
    A job holds a database connection only while it runs.
    """

    def __init__(self, relays_outbox: bool) -> None:
        self._stopping = Event()
        self._wake_dispatcher = Event()
        self._failing: set[Callable[[], object]] = set()
        self._threads: list[Thread] = []
        self._queue_of_each_thread: list[JobQueue] = []
        shared = self._add_workers("periodic-jobs", SHARED_THREADS)
        self._queues = {
            job: self._add_workers(job.run.__name__, 1) if job.is_deadline else shared
            for job in periodic_jobs.registered
        }
        self._due_at: dict[PeriodicJob, float] = {}
        self._queued_or_running: set[PeriodicJob] = set()
        self._add_thread("job-dispatcher", self._dispatch)
        if deadline_extenders:
            self._add_thread("outage-check", self._check_for_outages)
        if relays_outbox:
            self._add_thread("outbox-relay", self._relay_outbox)

    def start(self) -> None:
        if deadline_extenders:
            uptime.watch()
        self._due_at = {job: time.monotonic() + job.interval_s for job in self._queues}
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Start no more jobs, and wait at most `STOP_TIMEOUT_S` in all for those that run."""
        for event in (self._stopping, self._wake_dispatcher, outbox_changed):
            event.set()
        for queue in self._queue_of_each_thread:
            queue.put(None)
        give_up_at = time.monotonic() + STOP_TIMEOUT_S
        for thread in self._threads:
            thread.join(max(0, give_up_at - time.monotonic()))

    def _add_thread(self, name: str, loop: Callable[[], None]) -> None:
        def run() -> None:
            loop()
            connection.close()

        # A daemon, unlike a ThreadPoolExecutor's thread, cannot keep the process from exiting.
        self._threads.append(Thread(target=run, name=name, daemon=True))

    def _add_workers(self, name: str, count: int) -> JobQueue:
        queue = JobQueue()
        for _ in range(count):
            self._add_thread(name, partial(self._run_jobs, queue))
            self._queue_of_each_thread.append(queue)
        return queue

    def _dispatch(self) -> None:
        while not self._stopping.is_set():
            now = time.monotonic()
            for job, queue in self._queues.items():
                delay_s = (
                    MAX_DELAY_WHEN_BUSY_S if work_queue().is_busy and not job.is_deadline else 0
                )
                if now >= self._due_at[job] + delay_s and job not in self._queued_or_running:
                    self._due_at[job] = now + job.interval_s
                    self._queued_or_running.add(job)
                    queue.put(job)
            # A burst of events wakes this thread for each, and the jobs would query each time.
            pause_s = POLL_S / MAX_DISPATCHES_PER_POLL
            self._stopping.wait(pause_s)
            _wait_for(self._wake_dispatcher, POLL_S - pause_s)

    def _run_jobs(self, queue: JobQueue) -> None:
        while (job := queue.get()) and not self._stopping.is_set():
            waits_for_outage = job.is_deadline and not uptime.seconds_since_outage
            if waits_for_outage or get_transport().is_paused_for_backup:
                self._due_at[job] = 0  # It stays due.
            else:
                tracing.request_id.set("")
                if self._attempt(job.run) is periodic_jobs.DONE:
                    self._due_at[job] = math.inf
                close_old_connections()
            self._queued_or_running.remove(job)

    def _check_for_outages(self) -> None:
        """This thread keeps its connection, so that a busy pool does not look like an outage."""
        while not self._stopping.is_set():
            if not get_transport().is_paused_for_backup:
                self._attempt(uptime.check)
            self._stopping.wait(POLL_S)

    def _relay_outbox(self) -> None:
        while not self._stopping.is_set():
            if self._attempt(outbox.relay):
                self._wake_dispatcher.set()  # Some jobs process the rows that consumers wrote.
            _wait_for(outbox_changed, POLL_S)

    def _attempt(self, function: Callable[[], object]) -> object:
        """Call it, and log any failure. A database outage is logged once, not every second."""
        name = function.__name__
        try:
            result = function()
        except (Refusal, *DATABASE_FAILURES) as error:
            if function not in self._failing and not isinstance(error, Refusal):
                logger.error("%s cannot use the database, and will keep trying: %s", name, error)
            self._failing.add(function)
        except Exception:
            logger.exception("%s failed, and will run again", name)
        else:
            self._failing.discard(function)
            return result
        connection.close()
        return None


def _wait_for(event: Event, timeout_s: float) -> None:
    event.wait(timeout_s)
    event.clear()
