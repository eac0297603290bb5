"""How the relay batches events, and lets urgent ones go first."""

from itertools import count
from types import SimpleNamespace

import pytest
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox, outbox_queries, urgent_events
from fliperama.bus.models import OutboxEvent
from fliperama.contracts.matches import MatchFinished, MatchRequested, MatchStarted
from fliperama.contracts.messages import Event
from tests.bus.messages import Rang, publish

pytestmark = pytest.mark.usefixtures("own_registry")


class Alarm(Event, frozen=True):
    is_urgent = True


class Crash(BaseException):
    """Nothing catches it, so the relay stops where a killed process would."""


def test_a_batch_costs_one_claim_and_one_deletion(django_assert_max_num_queries):
    received = []
    bus.consumes(Rang, "stats")(received.append)
    publish(*map(Rang, range(20)))
    with django_assert_max_num_queries(4 + 20 * 3):  # An event is BEGIN, an insert and COMMIT.
        outbox.relay()
    assert (len(received), OutboxEvent.objects.count()) == (20, 0)


def test_an_event_that_kills_the_process_gets_no_other_set_aside():
    received = []

    @bus.consumes(Rang, "stats")
    def crash_on_the_second(event):
        if event.bell == 1:
            raise Crash
        received.append(event.bell)

    publish(*map(Rang, range(4)))
    for _ in range(outbox.MAX_ATTEMPTS):
        with pytest.raises(Crash):
            outbox.relay()
        OutboxEvent.objects.filter(due_at__gt=timezone.now()).update(due_at=timezone.now())
    outbox.relay()
    assert sorted(received) == [0, 2, 3]
    assert list(OutboxEvent.objects.values_list("body", "is_set_aside")) == [('{"bell":1}', True)]


@pytest.mark.postgresql
def test_a_claim_leaves_out_what_another_relay_has_taken():
    publish(*map(Rang, range(3)))
    ours, theirs = outbox_queries.due(3), outbox_queries.due(1)
    assert outbox_queries.claim(theirs, 0, timezone.now()) == ours[:1]
    assert outbox_queries.claim(ours, 0, timezone.now()) == ours[1:]


def test_the_way_into_a_match_is_urgent():
    assert (MatchRequested.is_urgent, MatchStarted.is_urgent) == (True, True)
    assert not MatchFinished.is_urgent


def test_an_urgent_event_passes_a_backlog_and_interrupts_a_batch():
    received = []
    bus.consumes(Alarm, "stats")(lambda _: received.append("alarm"))

    @bus.consumes(Rang, "stats")
    def raise_an_alarm(event):
        received.append(event.bell)
        if event.bell == 0:
            bus.publish(Alarm())

    publish(*map(Rang, range(outbox.BATCH_SIZE + 1)), Alarm())
    outbox.relay()
    assert received == ["alarm", 0, "alarm", *range(1, outbox.BATCH_SIZE + 1)]


def test_the_lag_grows_only_while_urgent_events_wait_for_a_first_attempt(monkeypatch):
    monkeypatch.setattr(urgent_events, "time", SimpleNamespace(monotonic=count(1).__next__))
    lags = []
    bus.consumes(Rang, "stats")(lambda _: lags.append(outbox.lag_s()))

    @bus.consumes(Alarm, "stats")
    def fail_at_first(_):
        lags.append(outbox.lag_s())
        assert len(lags) > 1

    publish(Alarm(), Alarm(), Rang(1))
    outbox.relay()
    OutboxEvent.objects.update(due_at=timezone.now())
    outbox.relay()
    first, second, ordinary, retry = lags
    assert 0 < first < second
    assert (ordinary, retry, outbox.lag_s()) == (0, 0, 0)
