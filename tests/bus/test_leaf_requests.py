"""`lobby` and `chat` ask each other, which must not stall when a crowd arrives."""

import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from fliperama import bus
from fliperama.bus.nats import requests
from fliperama.contracts.chat import Blocks, GetBlocks
from tests.bus.messages import Double

pytestmark = pytest.mark.cluster


def test_blocks_are_looked_up_while_every_ordinary_thread_is_waiting(join_nats):
    all_busy, release = threading.Barrier(requests.THREADS + 1), threading.Event()

    @bus.handles(Double)
    def wait(request):
        all_busy.wait(20)
        release.wait(20)
        return []

    bus.handles(GetBlocks)(lambda request: Blocks())
    join_nats("chat")
    with ThreadPoolExecutor(requests.THREADS) as crowd:
        for _ in range(requests.THREADS):
            crowd.submit(bus.ask, Double([]))
        all_busy.wait(20)
        try:
            assert bus.ask(GetBlocks(uuid4())) == Blocks()
        finally:
            release.set()
