"""The bus's promises. Each test runs within one process, and again over a real NATS server."""

import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from uuid import uuid4

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs, outbox, tracing
from fliperama.bus.models import OutboxEvent
from fliperama.bus.transport import get_transport
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.health import ListStuckEvents, PingService, ResolveStuckEvent
from fliperama.contracts.messages import Reason, Refusal
from tests.bus.messages import Blinked, Double, Rang, publish, relay_until
from tools.harness.arcade import wait_for

ADMIN = Actor(uuid4(), "login", "Admin", False, Role.ADMIN)
pytestmark = pytest.mark.usefixtures("each_bus")


def handle(handler):
    bus.handles(Double)(handler)
    get_transport().serve()


def test_a_request_and_its_reply_travel_as_copies():
    @handle
    def double(request):
        request.numbers.extend(request.numbers)
        return tuple(request.numbers)

    request = Double([1])
    assert bus.ask(request) == [1, 1]
    assert request.numbers == [1]


def test_a_request_and_a_reply_may_each_be_over_a_mebibyte():
    handle(lambda request: request.numbers * 2)
    numbers = list(range(200_000))
    assert bus.ask(Double(numbers)) == numbers * 2


def test_a_request_that_nobody_handles_is_refused():
    with pytest.raises(Refusal) as refusal:
        bus.ask(Double([]))
    assert refusal.value.reason is Reason.UNAVAILABLE


def test_the_asker_gets_a_handlers_refusal_or_failure():
    errors = [Refusal(Reason.BAD_PLAN, "tamanho é"), OperationalError(), RuntimeError()]

    @handle
    def fail(request):
        raise errors[request.numbers[0]]

    for number, told in enumerate([(Reason.BAD_PLAN, "tamanho é"), (Reason.STORAGE, "")]):
        with pytest.raises(Refusal) as refusal:
            bus.ask(Double([number]))
        assert (refusal.value.reason, refusal.value.detail) == told
    with pytest.raises(RuntimeError):
        bus.ask(Double([2]))


def test_requests_are_handled_side_by_side_under_their_own_ids():
    together = threading.Barrier(4)

    @handle
    def meet(request):
        together.wait(timeout=4)
        return [int(tracing.request_id.get())]

    def ask(number):
        tracing.request_id.set(str(number))
        return bus.ask(Double([]))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == [[0], [1], [2], [3]]


def test_asking_inside_a_transaction_and_publishing_outside_one_are_mistakes():
    with pytest.raises(RuntimeError, match="outside a transaction"), transaction.atomic():
        bus.ask(Double([]))
    with pytest.raises(RuntimeError, match="belongs in the transaction"):
        bus.publish(Rang(1))


def test_what_is_rolled_back_is_neither_published_nor_pushed():
    received = []
    bus.consumes(Rang, "stats")(received.append)
    stop = bus.subscribe("lamp", received.append)
    bus.ask(PingService("stats"))  # A round trip, after which the subscription is in force.
    with transaction.atomic():
        bus.publish(Rang(1))
        bus.push("lamp", Blinked(1))
        transaction.set_rollback(True)
    publish(Rang(2))
    relay_until(lambda: received)
    stop()
    assert received == [Rang(2)]


def test_an_update_reaches_its_topics_subscribers_after_the_commit():
    received, stays = [], []
    stop, stop_later = bus.subscribe("lamp", received.append), bus.subscribe("lamp", stays.append)
    bus.ask(PingService("stats"))  # A round trip, after which the subscription is in force.
    with transaction.atomic():
        bus.push("another.lamp", Blinked(0))
        bus.push("lamp", Blinked(1))
        assert received == []
    wait_for(lambda: received and stays, "the update")
    stop()
    bus.push("lamp", Blinked(2))
    wait_for(lambda: len(stays) == 2, "the second update")
    stop_later()
    assert received == ['{"type":"Blinked","times":1}']


def test_a_failing_consumer_retries_alone_and_holds_nothing_up():
    steady, shaky = [], []
    bus.consumes(Rang, "stats")(steady.append)

    @bus.consumes(Rang, "stats.shaky")
    def fail_at_first(event):
        shaky.append(event.bell)
        assert len(shaky) > 1

    publish(Rang(1), Rang(2))
    relay_until(lambda: len(shaky) >= 2 == len(steady))
    OutboxEvent.objects.update(due_at=timezone.now())
    outbox.relay()
    assert (steady, shaky) == ([Rang(1), Rang(2)], [1, 2, 1])
    assert not OutboxEvent.objects.exists()


@pytest.mark.parametrize("should_retry", [True, False])
def test_an_event_that_keeps_failing_is_set_aside_for_an_admin(should_retry):
    tries, elsewhere = defaultdict(int), []
    bus.consumes(Rang, "chat")(elsewhere.append)

    @bus.consumes(Rang, "stats")
    def fail_on_the_first_bell(event):
        tries[event.bell] += 1
        if event.bell == 1 and tries[1] <= outbox.MAX_ATTEMPTS:
            raise ValueError("Cracked")

    def stuck():
        OutboxEvent.objects.update(due_at=timezone.now())
        return bus.ask(ListStuckEvents("stats", ADMIN))

    publish(Rang(1))
    (event,) = relay_until(stuck)
    assert (event.name, event.error) == ("Rang", "ValueError('Cracked')")
    assert bus.ask(ListStuckEvents("chat", ADMIN)) == []
    publish(Rang(2))
    relay_until(lambda: tries[2] and len(elsewhere) == 2)
    assert tries == {1: outbox.MAX_ATTEMPTS, 2: 1}
    with pytest.raises(Refusal, match="not_allowed"):
        bus.ask(ListStuckEvents("stats", Actor(uuid4(), "", "GM", False, Role.GM)))
    bus.ask(ResolveStuckEvent("stats", ADMIN, event.id, should_retry))
    outbox.relay()
    assert (tries[1], len(elsewhere)) == (outbox.MAX_ATTEMPTS + should_retry, 2)
    assert not OutboxEvent.objects.exists()


def test_an_event_that_kills_its_process_each_time_is_set_aside_too():
    received = []
    bus.consumes(Rang, "stats")(received.append)
    OutboxEvent.store_received("stats", [(uuid4(), "Rang", '{"bell":1}')])
    OutboxEvent.objects.update(attempts=outbox.MAX_ATTEMPTS)
    outbox.relay()
    assert (received, len(bus.ask(ListStuckEvents("stats", ADMIN)))) == ([], 1)


@pytest.mark.postgresql
def test_racing_relays_deliver_each_event_once():
    def relay(_):
        relay_until(lambda: len(received) >= 40)
        connection.close()

    received = []
    bus.consumes(Rang, "stats")(lambda event: received.append(event.bell))
    publish(*map(Rang, range(40)))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(relay, range(4)))
    assert sorted(received) == list(range(40))


def test_an_event_that_is_sent_again_after_a_crash_is_taken_once():
    received = []
    bus.consumes(Rang, "stats")(lambda event: received.append(event.bell))
    publish(Rang(1))
    row = OutboxEvent.objects.get()
    relay_until(lambda: received)
    row.save()
    OutboxEvent.store_received("stats", [(row.id, row.name, row.body)])
    publish(Rang(2))
    relay_until(lambda: 2 in received and not OutboxEvent.objects.exists())
    assert received == [1, 2]


def test_blobs_are_found_by_their_hash_and_by_nothing_else():
    for data in (b"", uuid4().bytes * 100_000):
        digest = blobs.put(data)
        assert digest == sha256(data).hexdigest()
        assert (blobs.put(data), blobs.get(digest)) == (digest, data)
        assert digest in blobs.digests()
        blobs.delete(digest)
        blobs.delete(digest)
        assert digest not in blobs.digests()
        with pytest.raises(FileNotFoundError):
            blobs.get(digest)
        assert blobs.get(blobs.put(data)) == data
    with pytest.raises(ValueError, match="hexadecimal"):
        blobs.get("../secret.key")
