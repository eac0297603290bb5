import asyncio
import threading
from uuid import uuid4

import pytest
from asgiref.sync import ThreadSensitiveContext
from django.test import RequestFactory
from django.urls import reverse

from fliperama.boot import django_handler


@pytest.fixture
def handler(monkeypatch):
    monkeypatch.setattr(django_handler, "MAX_LOCK_S", 60)
    monkeypatch.setattr(django_handler.sys, "setswitchinterval", lambda seconds: None)
    return django_handler.DjangoHandler(beside_matches=True)


def serve_beside_a_stuck_page(handler, request, stuck_s=20):
    """Returns the paths in the order of their answers. The other answer frees the stuck page."""
    freed, answered = threading.Event(), []

    def respond(request):
        if request.path == "/stuck":
            freed.wait(stuck_s)
        answered.append(request.path)
        freed.set()

    async def serve(request):
        async with ThreadSensitiveContext():
            await handler.get_response_async(request)

    async def serve_both():
        await asyncio.gather(serve(RequestFactory().get("/stuck")), serve(request))

    handler.get_response = respond
    asyncio.run(serve_both())
    return answered


def test_pages_that_read_take_turns(handler):
    order = serve_beside_a_stuck_page(handler, RequestFactory().get("/next"), stuck_s=0.2)
    assert order == ["/stuck", "/next"]


def test_a_request_for_a_ticket_waits_for_no_page(handler):
    path = reverse("ticket", args=[uuid4()])
    assert serve_beside_a_stuck_page(handler, RequestFactory().get(path)) == [path, "/stuck"]


def test_a_path_that_only_looks_like_a_tickets_takes_its_turn(handler):
    order = serve_beside_a_stuck_page(handler, RequestFactory().get("/x/ticket/"), stuck_s=0.2)
    assert order == ["/stuck", "/x/ticket/"]


def test_a_slow_page_loses_its_turn(handler, monkeypatch):
    monkeypatch.setattr(django_handler, "MAX_LOCK_S", 0.01)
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
