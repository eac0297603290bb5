"""What only a bus between processes must do."""

import signal
import threading
from itertools import count

import pytest

from fliperama import bus
from fliperama.bus import outbox
from fliperama.bus.models import OutboxEvent
from fliperama.bus.nats import requests
from fliperama.contracts.health import RECONNECTED_TOPIC, PingService
from fliperama.contracts.messages import Refusal
from tests.bus.messages import Blinked, Double, Peek, Rang, publish, relay_until
from tools.harness.arcade import wait_for

pytestmark = pytest.mark.cluster


def test_one_instance_answers_each_request(join_nats):
    asked = []
    bus.handles(Double)(lambda request: asked.extend(request.numbers) or [])
    join_nats("stats"), join_nats("stats")
    for number in range(20):
        bus.ask(Double([number]))
    assert asked == list(range(20))
    with pytest.raises(Refusal, match="unavailable"):
        bus.ask(PingService("chat"))


def test_an_idempotent_request_does_not_wait_for_an_instance_that_hangs(join_nats):
    tries, thaw = count(1), threading.Event()

    @bus.handles(Peek)
    def hang_at_first(request):
        number = next(tries)
        thaw.wait(20 if number == 1 else 0)
        return number

    join_nats("stats")
    assert bus.ask(Peek()) > 1
    thaw.set()


def test_events_wait_for_a_service_that_is_down_even_through_a_restart_of_nats(join_nats, nats):
    received, notices, updates = [], [], []
    bus.consumes(Rang, "chat")(lambda event: received.append(event.bell))
    sender = join_nats("lobby")
    stops = [
        bus.subscribe(RECONNECTED_TOPIC, notices.append),
        bus.subscribe("lamp", updates.append),
    ]
    publish(Rang(1))
    outbox.relay()
    assert (received, OutboxEvent.objects.count()) == ([], 0)
    assert sender.backlog()["chat"] >= 1

    nats.stop(signal.SIGKILL)
    try:
        wait_for(lambda: not sender.is_connected, "the connection to drop")
        with pytest.raises(Refusal, match="unavailable"):
            bus.ask(PingService("lobby"))
        publish(Rang(2))
        outbox.relay()
        assert OutboxEvent.objects.get().attempts == 0
    finally:
        nats.start()
    wait_for(lambda: notices, "the notice that updates may have been missed")
    join_nats("chat")
    relay_until(lambda: {1, 2} <= set(received))
    bus.push("lamp", Blinked(1))
    wait_for(lambda: updates, "an update on the old subscription")
    for stop in stops:
        stop()


def test_a_request_that_its_asker_has_given_up_is_not_carried_out(join_nats, monkeypatch):
    asked = []
    bus.handles(Double)(lambda request: asked.extend(request.numbers) or [])
    join_nats("stats")
    bus.ask(Double([1]))
    monkeypatch.setattr(requests, "CLOCK_SKEW_S", -60)
    with pytest.raises(Refusal, match="unavailable"):
        bus.ask(Double([2]))
    assert asked == [1]


def test_a_pause_for_a_backup_stops_requests_and_lets_events_drain(join_nats):
    received = []
    bus.consumes(Rang, "stats")(received.append)
    member = join_nats("stats")
    with member.pause_for_backup():
        wait_for(lambda: member.is_paused_for_backup, "the pause")
        with pytest.raises(Refusal, match="unavailable"):
            bus.ask(PingService("stats"))
        publish(Rang(3))
        relay_until(lambda: Rang(3) in received)
    wait_for(lambda: not member.is_paused_for_backup, "the release")
    bus.ask(PingService("stats"))
