from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs, outbox, registry
from fliperama.bus.models import Envelope
from fliperama.contracts.messages import Event, Reason, Refusal, Request, Update


class Double(Request[list[int]], frozen=True):
    numbers: list[int]


class Rang(Event, frozen=True):
    bell: int


class Blinked(Update, frozen=True):
    pass


@pytest.fixture(autouse=True)
def _own_registry(database, monkeypatch):
    monkeypatch.setattr(registry, "handlers", {})
    monkeypatch.setattr(registry, "consumers", defaultdict(dict))


def publish(*events):
    with transaction.atomic():
        for event in events:
            bus.publish(event)


def test_a_request_and_its_reply_travel_as_copies():
    @bus.handles(Double)
    def double(request):
        request.numbers.extend(request.numbers)
        return tuple(request.numbers)

    request = Double([1])
    assert bus.ask(request) == [1, 1]
    assert request.numbers == [1]


def test_a_request_that_nobody_handles_is_refused():
    with pytest.raises(Refusal) as refusal:
        bus.ask(Double([]))
    assert refusal.value.reason is Reason.UNAVAILABLE


def test_asking_inside_a_transaction_and_publishing_outside_one_are_mistakes():
    with pytest.raises(RuntimeError), transaction.atomic():
        bus.ask(Double([]))
    with pytest.raises(RuntimeError):
        bus.publish(Rang(1))


def test_what_is_rolled_back_is_neither_published_nor_pushed():
    heard = []
    bus.consumes(Rang, "ear")(heard.append)
    stop = bus.subscribe("lamp", heard.append)
    with transaction.atomic():
        bus.publish(Rang(1))
        bus.push("lamp", Blinked())
        transaction.set_rollback(True)
    outbox.relay()
    stop()
    assert heard == []


def test_an_update_reaches_its_topics_subscribers_after_the_commit():
    heard = []
    stop = bus.subscribe("lamp", heard.append)
    with transaction.atomic():
        bus.push("lamp", Blinked())
        bus.push("another lamp", Blinked())
        assert heard == []
    stop()
    bus.push("lamp", Blinked())
    assert heard == ['{"type":"Blinked"}']


def test_a_failing_consumer_retries_alone_and_holds_nothing_up():
    steady, shaky = [], []
    bus.consumes(Rang, "steady")(steady.append)

    @bus.consumes(Rang, "shaky")
    def fail_at_first(event):
        shaky.append(event.bell)
        assert len(shaky) > 1

    publish(Rang(1), Rang(2))
    outbox.relay()
    assert (steady, shaky) == ([Rang(1), Rang(2)], [1, 2])
    Envelope.objects.update(due_at=timezone.now())
    outbox.relay()
    assert (steady, shaky) == ([Rang(1), Rang(2)], [1, 2, 1])
    assert not Envelope.objects.exists()


def test_racing_relays_deliver_each_event_once():
    def relay(_):
        outbox.relay()
        connection.close()

    heard = []
    bus.consumes(Rang, "ear")(lambda event: heard.append(event.bell))
    publish(*map(Rang, range(40)))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(relay, range(4)))
    assert sorted(heard) == list(range(40))


def test_blobs_are_found_by_their_hash_and_by_nothing_else():
    assert blobs.get(blobs.put(b"replay")) == b"replay"
    with pytest.raises(ValueError, match="hexadecimal"):
        blobs.get("../secret.key")
