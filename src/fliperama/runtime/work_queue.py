"""Runs a process's pages and live updates on a bounded set of threads, most important first."""

import asyncio
import contextvars
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from typing import Any, TypeVar, cast

from django.conf import settings
from django.db import close_old_connections

from fliperama.runtime import overload

Returned = TypeVar("Returned")

TURN_S = 0.05
"""A job that takes longer than this carries on, but lets the next one start."""
MAX_WAITING = 5000
THREADS = 12
THREADS_WITHOUT_DATABASE = 48
"""A cluster's `web` mostly waits for other processes, and one of them may be frozen."""


class Priority(Enum):
    """In order of importance. Match sockets come before them all: they never leave the loop."""

    MATCH = "match"
    """A player's call, and their way into a match."""
    WRITE = "write"
    """A change, and the live updates that show it."""
    READ = "read"
    ACCOUNT = "account"
    """A form under `/accounts/`. It mostly waits for a password's hash, so it takes no turns."""


MAX_WAIT_S = {Priority.MATCH: 20, Priority.WRITE: 10, Priority.READ: 3, Priority.ACCOUNT: 60}
TAKING_TURNS = (Priority.MATCH, Priority.WRITE, Priority.READ)
MAX_OVERTAKEN = 3
"""Writes and reads each get a turn once this many jobs that lead into matches have overtaken them.
Otherwise the start of a large round would stop chat and every other page for seconds."""
BUSY_S = 0.1
"""The queue counts as busy if a job has lately had to wait this long."""


class Overloaded(Exception):
    """The job was shed. It has not run."""


@dataclass(eq=False)
class Job:
    function: Callable[[], Any]
    result: "asyncio.Future[Any]"
    context: contextvars.Context = field(default_factory=contextvars.copy_context)
    queued_at: float = field(default_factory=time.monotonic)
    has_started: bool = False


@dataclass
class Lane:
    """The jobs of one priority. Senders take turns, so that one's flood delays only itself."""

    waiting: dict[str, dict[Job, None]] = field(default_factory=dict)
    length: int = 0
    running: int = 0
    overtaken: int = 0

    def add(self, sender: str, job: Job) -> None:
        self.waiting.setdefault(sender, {})[job] = None
        self.length += 1

    def remove(self, sender: str, job: Job) -> None:
        del self.waiting[sender][job]
        self.length -= 1
        if not self.waiting[sender]:
            del self.waiting[sender]
        if not self.length:
            self.overtaken = 0

    def take(self) -> Job:
        sender = next(iter(self.waiting))
        self.waiting[sender] = jobs = self.waiting.pop(sender)  # To the back of the line.
        job = next(iter(jobs))
        self.remove(sender, job)
        self.overtaken = 0
        return job


class WorkQueue:
    """Each priority has its own `threads`. Call it from the event loop only.

    With `takes_turns`, one job runs at a time. Threads share the GIL, so more would finish later,
    and the event loop that serves the matches would wait for the GIL behind all of them.
    """

    def __init__(self, threads: int, takes_turns: bool) -> None:
        self.lanes = {priority: Lane() for priority in Priority}
        self._threads, self._takes_turns = threads, takes_turns
        self._pool = ThreadPoolExecutor(threads * len(Priority), thread_name_prefix="work")
        self._in_turn: Job | None = None
        self._busy_until = 0.0

    @property
    def is_busy(self) -> bool:
        """Any thread may ask."""
        return time.monotonic() < self._busy_until

    @property
    def is_starting_matches(self) -> bool:
        """Whether more than a few players are waiting on their way into a match."""
        return self.lanes[Priority.MATCH].length > MAX_OVERTAKEN

    @property
    def longest_wait_s(self) -> float:
        """The age of the oldest waiting job, apart from those that wait for passwords' hashes."""
        queues = (
            jobs for priority in TAKING_TURNS for jobs in self.lanes[priority].waiting.values()
        )
        now = time.monotonic()
        return now - min((next(iter(jobs)).queued_at for jobs in queues), default=now)

    async def run(
        self, priority: Priority, sender: str, function: Callable[[], Returned]
    ) -> Returned:
        """Raises `Overloaded` if the job waits too long. A job that is cancelled never starts."""
        loop, lane = asyncio.get_running_loop(), self.lanes[priority]
        if lane.length >= MAX_WAITING:
            overload.count_shed(priority.value)
            raise Overloaded
        job = Job(function, loop.create_future())
        lane.add(sender, job)
        self._start_jobs()
        timer = loop.call_later(MAX_WAIT_S[priority], _shed, job, priority)
        try:
            return cast(Returned, await job.result)
        finally:
            timer.cancel()
            if job in lane.waiting.get(sender, ()):
                lane.remove(sender, job)
            del job  # A failure's traceback holds this frame, and the job holds the failure.

    def _start_jobs(self) -> None:
        while priority := self._next_priority():
            lane = self.lanes[priority]
            if (job := lane.take()).result.done():
                continue
            self._start(job, lane, self._takes_turn(priority))
            if priority is Priority.MATCH:
                for later in (self.lanes[Priority.WRITE], self.lanes[Priority.READ]):
                    later.overtaken += bool(later.length)

    def _next_priority(self) -> Priority | None:
        able = [
            priority
            for priority, lane in self.lanes.items()
            if lane.length
            and lane.running < self._threads
            and not (self._in_turn and self._takes_turn(priority))
        ]
        overdue = [priority for priority in able if self.lanes[priority].overtaken >= MAX_OVERTAKEN]
        return next(iter(overdue or able), None)

    def _takes_turn(self, priority: Priority) -> bool:
        return self._takes_turns and priority in TAKING_TURNS

    def _start(self, job: Job, lane: Lane, takes_turn: bool) -> None:
        loop = job.result.get_loop()
        job.has_started = True
        lane.running += 1
        if takes_turn:
            self._in_turn = job
        if (now := time.monotonic()) - job.queued_at > BUSY_S:
            self._busy_until = now + 1

        def end_turn() -> None:
            if self._in_turn is job:
                self._in_turn = None
            self._start_jobs()

        def finish(settle: Callable[[Any], None], outcome: object) -> None:
            timer.cancel()
            lane.running -= 1
            if not job.result.done():
                settle(outcome)
            end_turn()

        def work() -> None:
            try:
                value = job.function()
            except Exception as error:
                loop.call_soon_threadsafe(finish, job.result.set_exception, error)
            else:
                loop.call_soon_threadsafe(finish, job.result.set_result, value)
            finally:
                close_old_connections()

        timer = loop.call_later(TURN_S, end_turn)
        self._pool.submit(job.context.run, work)


def _shed(job: Job, priority: Priority) -> None:
    if not (job.has_started or job.result.done()):
        overload.count_shed(priority.value)
        job.result.set_exception(Overloaded())


@cache
def work_queue() -> WorkQueue:
    """This process's one queue."""
    config = settings.CONFIG
    threads = THREADS if config.has_database else THREADS_WITHOUT_DATABASE
    return WorkQueue(threads, takes_turns="matches" in config.parts)
