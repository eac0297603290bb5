"""Messages that only the bus's tests send."""

from django.db import transaction

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.messages import Event, IdempotentRequest, Request, Update
from tools.harness.arcade import wait_for


class Double(Request[list[int]], frozen=True):
    numbers: list[int]


class Peek(IdempotentRequest[int], frozen=True):
    pass


class Rang(Event, frozen=True):
    bell: int


class Blinked(Update, frozen=True):
    times: int


def publish(*events):
    with transaction.atomic():
        for event in events:
            bus.publish(event)


def relay_until(look):
    def relay_and_look():
        outbox.relay()
        return look()

    return wait_for(relay_and_look, "the events")
