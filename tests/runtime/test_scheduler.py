"""A periodic job that is stuck delays nothing but its own next run."""

import threading
import time
from types import SimpleNamespace

import pytest
from django.db import connections

from fliperama.bus import registry
from fliperama.bus.local import LocalTransport
from fliperama.bus.models import OutboxEvent
from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime import periodic_jobs, scheduler, uptime
from fliperama.runtime.models import Heartbeat
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.scheduler import SHARED_THREADS, Scheduler
from tests.bus.messages import Rang, publish
from tools.harness.arcade import wait_for


class Jobs:
    """Registers jobs, each of which lists the threads of its runs, and runs a scheduler."""

    def __init__(self):
        self.release = threading.Event()
        self.scheduler = None

    def add(self, blocks=False, seconds=0, is_deadline=False):
        runs = []

        @every(seconds, is_deadline=is_deadline)
        def job():
            runs.append(threading.current_thread())
            if blocks:
                self.release.wait(30)

        return runs

    def start(self):
        self.scheduler = Scheduler(relays_outbox=False)
        self.scheduler.start()


def run_several_more_times(*jobs):
    targets = [(runs, len(runs) + 5) for runs in jobs]
    wait_for(lambda: all(len(runs) >= target for runs, target in targets), "more runs")


@pytest.fixture
def jobs(database, monkeypatch):
    monkeypatch.setattr(periodic_jobs, "registered", [])
    monkeypatch.setattr(scheduler, "uptime", uptime.OutageDetector())
    monkeypatch.setattr(scheduler, "POLL_S", 0.005)
    yield (jobs := Jobs())
    jobs.release.set()
    jobs.scheduler.stop()


@pytest.mark.parametrize("is_deadline", [False, True])
def test_a_stuck_job_holds_up_no_other_and_never_overlaps_itself(jobs, is_deadline):
    stuck = jobs.add(blocks=True, is_deadline=is_deadline)
    others = [jobs.add(is_deadline=number < 5) for number in range(20)]
    jobs.start()
    wait_for(lambda: stuck, "the stuck job")
    run_several_more_times(*others)
    assert len(stuck) == 1
    jobs.release.set()
    run_several_more_times(stuck)


def test_a_job_that_says_that_it_is_done_runs_no_more(jobs):
    replies = [None, periodic_jobs.DONE, None]
    every(0)(lambda: replies.pop(0))
    other = jobs.add()
    jobs.start()
    wait_for(lambda: len(replies) < 2, "the second run")
    run_several_more_times(other)
    assert replies == [None]


def test_stuck_ordinary_jobs_take_a_few_threads_and_delay_no_deadline_or_heartbeat(
    jobs, monkeypatch
):
    monkeypatch.setattr(uptime, "CHECK_INTERVAL_S", 0)
    stuck = [jobs.add(blocks=True) for _ in range(20)]
    deadline = jobs.add(is_deadline=True)
    jobs.start()
    wait_for(lambda: deadline and sum(map(len, stuck)) >= SHARED_THREADS, "the stuck jobs")
    heartbeat = Heartbeat.objects.get(service="lobby")
    wait_for(Heartbeat.objects.filter(service="lobby", at__gt=heartbeat.at).exists, "a heartbeat")
    run_several_more_times(deadline)
    assert sum(map(len, stuck)) == SHARED_THREADS


def test_only_ordinary_jobs_give_way_while_people_wait(jobs, monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_DELAY_WHEN_BUSY_S", 3600)
    monkeypatch.setattr(scheduler, "work_queue", lambda: queue)
    queue = SimpleNamespace(is_busy=True)
    deadline, ordinary = jobs.add(is_deadline=True), jobs.add()
    jobs.start()
    run_several_more_times(deadline)
    assert ordinary == []
    queue.is_busy = False
    run_several_more_times(ordinary)


def test_a_job_waits_for_its_interval(jobs):
    hourly, frequent = jobs.add(seconds=3600), jobs.add(seconds=0.02)
    started = time.monotonic()
    jobs.start()
    run_several_more_times(frequent)
    assert len(frequent) <= (time.monotonic() - started) / 0.02
    assert hourly == []


def test_a_burst_of_events_does_not_run_the_jobs_once_for_each(jobs, monkeypatch):
    monkeypatch.setitem(registry.consumers, "Rang", {})
    monkeypatch.setattr(scheduler, "POLL_S", 3600)
    runs = jobs.add()
    jobs.scheduler = Scheduler(relays_outbox=True)
    jobs.scheduler.start()
    wait_for(lambda: runs, "the first run")
    for bell in range(3):
        publish(Rang(bell))
        wait_for(lambda: not OutboxEvent.objects.exists(), "the relay")
    assert len(runs) == 1


def test_a_job_gives_its_connection_back_even_when_it_fails(jobs):
    had_connection = []

    @every(0, is_deadline=True)
    def query():
        had_connection.append(connections["default"].connection is not None)
        Heartbeat.objects.count()
        if len(had_connection) == 2:
            raise Refusal(Reason.UNAVAILABLE)

    jobs.start()
    run_several_more_times(had_connection)
    assert not any(had_connection)


def test_deadline_jobs_wait_until_the_deadlines_have_been_extended(jobs, monkeypatch):
    extending = threading.Event()

    def extend_slowly(min_outage_s):
        extending.set()
        jobs.release.wait(30)

    monkeypatch.setattr(uptime, "_record_heartbeats", extend_slowly)
    deadline, ordinary = jobs.add(is_deadline=True), jobs.add()
    jobs.start()
    assert extending.wait(30)
    run_several_more_times(ordinary)
    assert deadline == []
    jobs.release.set()
    run_several_more_times(deadline)


def test_no_job_runs_during_a_backup(jobs, monkeypatch):
    checks = []
    monkeypatch.setattr(LocalTransport, "is_paused_for_backup", property(lambda _: is_paused()))

    def is_paused():
        checks.append(threading.current_thread().name)
        return not jobs.release.is_set()

    runs = jobs.add()
    jobs.start()
    wait_for(lambda: checks.count("periodic-jobs") > 3, "the job to be skipped")
    assert runs == []
    jobs.release.set()
    run_several_more_times(runs)


def test_stopping_waits_once_for_all_stuck_jobs_and_starts_no_queued_one(jobs, monkeypatch):
    monkeypatch.setattr(scheduler, "STOP_TIMEOUT_S", 0.2)
    deadlines = [jobs.add(blocks=True, is_deadline=True) for _ in range(20)]
    ordinary = [jobs.add(blocks=True) for _ in range(SHARED_THREADS + 1)]
    jobs.start()
    wait_for(lambda: all(deadlines + ordinary[:-1]), "the stuck jobs")
    started = time.monotonic()
    jobs.scheduler.stop()
    assert time.monotonic() - started < 3
    jobs.release.set()
    for (thread,) in deadlines + ordinary[:-1]:
        thread.join(30)
        assert not thread.is_alive()
    assert ordinary[-1] == []
