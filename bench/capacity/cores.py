"""Pins the server and the load generator to a core each, and reads their CPU time and memory."""

import os
from collections.abc import Iterable
from contextlib import suppress

import psutil

SERVER, LOAD = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))


def pin(pid: int, core: int) -> None:
    """Pin a process, with its threads and children. Later children inherit the pinning."""
    for process in _family(pid):
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            for thread in process.threads():
                os.sched_setaffinity(thread.id, {core})


def cpu_ms(pids: Iterable[int]) -> float:
    """User and system time, with that of children, running or not."""
    used_s = 0.0
    for process in (process for pid in pids for process in _family(pid)):
        with suppress(psutil.NoSuchProcess):
            used_s += sum(process.cpu_times()[:4])
    return 1000 * used_s


def resident_kb(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1000


def _family(pid: int) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
