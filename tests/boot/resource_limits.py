"""Lowers one of the system's limits on this process for a while."""

import resource
from contextlib import contextmanager


@contextmanager
def limited(which, limit):
    before = resource.getrlimit(which)
    resource.setrlimit(which, (limit, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(which, before)
