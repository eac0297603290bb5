import asyncio
import threading

from asgiref.sync import ThreadSensitiveContext
from django.test import RequestFactory

from fliperama.boot import pages


def serve_beside_a_stuck_page(monkeypatch, request, turn_s):
    """Returns the paths in the order in which they were answered."""
    monkeypatch.setattr(pages, "LONGEST_TURN_S", turn_s)
    monkeypatch.setattr(pages.sys, "setswitchinterval", lambda seconds: None)
    handler, freed, answered = pages.Pages(beside_matches=True), threading.Event(), []

    def respond(request):
        if request.path == "/stuck":
            freed.wait(0.2 if turn_s > 1 and is_read else 20)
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


def test_pages_that_read_take_turns(monkeypatch):
    order = serve_beside_a_stuck_page(monkeypatch, RequestFactory().get("/next"), turn_s=60)
    assert order == ["/stuck", "/next"]


def test_a_slow_page_loses_its_turn(monkeypatch):
    order = serve_beside_a_stuck_page(monkeypatch, RequestFactory().get("/next"), turn_s=0.01)
    assert order == ["/next", "/stuck"]


def test_a_form_waits_for_no_page(monkeypatch):
    order = serve_beside_a_stuck_page(monkeypatch, RequestFactory().post("/form"), turn_s=60)
    assert order == ["/form", "/stuck"]
