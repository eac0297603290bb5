import asyncio
import threading

import pytest
from asgiref.sync import ThreadSensitiveContext
from django.test import RequestFactory

from fliperama.boot import django_handler


@pytest.fixture
def handler(monkeypatch):
    monkeypatch.setattr(django_handler, "MAX_TURN_S", 60)
    monkeypatch.setattr(django_handler.sys, "setswitchinterval", lambda seconds: None)
    return django_handler.DjangoHandler(beside_matches=True)


def serve_beside_a_stuck_page(handler, request):
    """Returns the paths in the order in which they were answered."""
    freed, answered = threading.Event(), []

    def respond(request):
        if request.path == "/stuck":
            freed.wait(0.2 if django_handler.MAX_TURN_S > 1 and is_read else 20)
        answered.append(request.path)
        freed.set()

    async def serve(request):
        async with ThreadSensitiveContext():
            await handler.get_response_async(request)

    async def serve_both():
        await asyncio.gather(serve(RequestFactory().get("/stuck")), serve(request))

    handler.get_response, is_read = respond, request.method == "GET"
    asyncio.run(serve_both())
    return answered


def test_pages_that_read_take_turns(handler):
    order = serve_beside_a_stuck_page(handler, RequestFactory().get("/next"))
    assert order == ["/stuck", "/next"]


def test_a_slow_page_loses_its_turn(handler, monkeypatch):
    monkeypatch.setattr(django_handler, "MAX_TURN_S", 0.01)
    order = serve_beside_a_stuck_page(handler, RequestFactory().get("/next"))
    assert order == ["/next", "/stuck"]


def test_a_form_waits_for_no_page(handler):
    order = serve_beside_a_stuck_page(handler, RequestFactory().post("/form"))
    assert order == ["/form", "/stuck"]


def test_a_flood_from_one_address_has_one_place_in_the_queue(handler):
    answered = []
    handler.get_response = lambda request: answered.append(request.META["REMOTE_ADDR"])

    async def serve_all():
        addresses = ["192.0.2.1"] * 5 + ["192.0.2.2"]
        requests = [RequestFactory().get("/", REMOTE_ADDR=address) for address in addresses]
        await asyncio.gather(*map(handler.get_response_async, requests))

    asyncio.run(serve_all())
    assert answered.index("192.0.2.2") == 1
