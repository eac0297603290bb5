import asyncio
import logging
from threading import Event

import pytest
from prometheus_client import REGISTRY

from fliperama.runtime import overload, work_queue
from fliperama.runtime.work_queue import Overloaded, Priority, WorkQueue


@pytest.fixture(autouse=True)
def turns_that_last(monkeypatch):
    monkeypatch.setattr(work_queue, "TURN_S", 60)


def behind_a_stuck_job(jobs, meanwhile=None, threads=2):
    """Queues each (priority, sender, name), then frees the queue. Returns the order and results."""
    queue, freed, order = WorkQueue(threads, takes_turns=True), Event(), []

    async def run():
        stuck = asyncio.ensure_future(queue.run(Priority.READ, "", lambda: freed.wait(30)))
        tasks = [
            asyncio.ensure_future(queue.run(priority, sender, lambda name=name: order.append(name)))
            for priority, sender, name in jobs
        ]
        await asyncio.sleep(0)
        if meanwhile:
            await asyncio.wait_for(meanwhile(tasks), 30)
        freed.set()
        await stuck
        return await asyncio.gather(*tasks, return_exceptions=True)

    results = asyncio.run(run())
    assert not any(lane.length or lane.running or lane.waiting for lane in queue.lanes.values())
    return order, results


def test_the_way_into_a_match_goes_before_writes_and_writes_before_reads():
    jobs = [
        (priority, "", priority.value)
        for priority in (Priority.READ, Priority.WRITE, Priority.MATCH)
    ]
    assert behind_a_stuck_job(jobs)[0] == ["match", "write", "read"]


def test_a_rush_into_matches_leaves_some_turns_to_writes_and_reads():
    counts = {Priority.READ: 3, Priority.WRITE: 1, Priority.MATCH: 7}
    jobs = [(priority, "", priority.value[0]) for priority, n in counts.items() for _ in range(n)]
    assert "".join(behind_a_stuck_job(jobs)[0]) == "mmmwrmmmrmr"


def test_the_queue_is_busy_once_a_job_has_had_to_wait(monkeypatch):
    queue = WorkQueue(1, takes_turns=True)
    monkeypatch.setattr(work_queue, "BUSY_S", 60)
    assert not asyncio.run(queue.run(Priority.READ, "", lambda: queue.is_busy))
    monkeypatch.setattr(work_queue, "BUSY_S", -1)
    assert asyncio.run(queue.run(Priority.READ, "", lambda: queue.is_busy))


def test_a_flood_from_one_sender_has_one_place_in_the_line():
    jobs = [(Priority.READ, sender, sender) for sender in "aaaaab"]
    assert behind_a_stuck_job(jobs)[0].index("b") == 1


def test_a_slow_job_loses_its_turn_but_reads_cannot_take_every_thread(monkeypatch):
    monkeypatch.setattr(work_queue, "TURN_S", 0.001)
    jobs = [(Priority.READ, "", "read"), (Priority.MATCH, "", "match")]

    async def only_the_match_runs(tasks):
        await tasks[1]
        assert not tasks[0].done()

    assert behind_a_stuck_job(jobs, only_the_match_runs, threads=1)[0] == ["match", "read"]


def test_a_read_that_waits_too_long_is_shed_and_counted(monkeypatch):
    monkeypatch.setitem(work_queue.MAX_WAIT_S, Priority.READ, 0.001)
    before = REGISTRY.get_sample_value("fliperama_shed_total", {"priority": "read"}) or 0
    jobs = [(Priority.READ, "", "read"), (Priority.WRITE, "", "write")]
    order, results = behind_a_stuck_job(jobs, lambda tasks: asyncio.wait(tasks[:1]))
    assert (order, type(results[0])) == (["write"], Overloaded)
    assert REGISTRY.get_sample_value("fliperama_shed_total", {"priority": "read"}) == before + 1


def test_a_full_queue_takes_no_more(monkeypatch):
    monkeypatch.setattr(work_queue, "MAX_WAITING", 2)
    order, results = behind_a_stuck_job([(Priority.READ, "", n) for n in range(3)])
    assert (order, type(results[2])) == ([0, 1], Overloaded)


def test_a_job_that_nobody_waits_for_never_runs():
    async def give_up(tasks):
        tasks[0].cancel()

    assert behind_a_stuck_job([(Priority.READ, "", n) for n in range(2)], give_up)[0] == [1]


def test_an_overload_is_logged_once_at_its_start_and_once_at_its_end(caplog, monkeypatch):
    monkeypatch.setattr(overload, "RECOVERED_AFTER_S", -1)
    gauge = []
    with caplog.at_level(logging.WARNING):
        for delay_s in (0.1, 2, 3, 0.1, 0.1):
            overload.report(delay_s)
            gauge.append(REGISTRY.get_sample_value("fliperama_overloaded"))
    assert gauge == [0, 1, 1, 0, 0]
    assert ["no longer" in line for line in caplog.messages] == [False, True]
