"""The `@every` decorator, which registers a function for `scheduler.py` to run periodically."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[[], object])


@dataclass(frozen=True)
class PeriodicJob:
    run: Callable[[], object]
    interval_s: float
    is_deadline: bool = False


registered: list[PeriodicJob] = []

DONE = object()
"""A job returns this when it need not run again in this process."""


def every(seconds: float, *, is_deadline: bool = False) -> Callable[[Function], Function]:
    """Run the function this often in every instance, the first time this long after the start.

    Jobs are checked once a second, or up to four times while events are relayed, and 0 means at
    every check.

    Different jobs run in parallel. A job that enforces a deadline does not run during an outage,
    nor afterwards until the `@after_outage` functions have extended the deadlines.
    """

    def register(function: Function) -> Function:
        registered.append(PeriodicJob(function, seconds, is_deadline))
        return function

    return register
