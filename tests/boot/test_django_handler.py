import asyncio
from uuid import UUID

import httpx
import pytest
from django.test import RequestFactory

from fliperama.boot.django_handler import DjangoHandler
from fliperama.frontend.priority import priority_of
from fliperama.runtime import work_queue
from fliperama.runtime.work_queue import Priority

MATCH = f"/m/{UUID(int=1)}/"


@pytest.mark.parametrize(
    ("method", "path", "priority"),
    [
        ("post", "/t/ABCDEFGH/ready/", Priority.MATCH),
        ("get", "/t/ABCDEFGH/?ready", Priority.MATCH),
        ("get", MATCH, Priority.MATCH),
        ("get", f"{MATCH}ticket/", Priority.MATCH),
        ("post", "/r/ABCDEF/start/", Priority.MATCH),
        ("get", "/api/v1/tournaments/ABCDEFGH/call", Priority.MATCH),
        ("post", "/api/v1/tournaments/ABCDEFGH/ready", Priority.MATCH),
        ("post", f"/api/v1/matches/{UUID(int=1)}/ticket", Priority.MATCH),
        ("post", "/t/ABCDEFGH/join/", Priority.WRITE),
        ("post", "/accounts/login/", Priority.ACCOUNT),
        ("get", "/t/ABCDEFGH/", Priority.READ),
        ("get", f"{MATCH}?watching", Priority.READ),
        ("get", f"{MATCH}ticket/?projector", Priority.READ),
        ("get", "/x/ticket/", Priority.READ),
    ],
)
def test_each_request_has_its_place_in_the_order_of_work(method, path, priority):
    assert priority_of(getattr(RequestFactory(), method)(path)) is priority


def shed(monkeypatch, method, path, **headers):
    monkeypatch.setattr(work_queue, "MAX_WAITING", 0)

    async def ask():
        transport = httpx.ASGITransport(DjangoHandler(beside_matches=False))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await client.request(method, path, headers=headers)

    response = asyncio.run(ask())
    assert (response.status_code, response.headers["Retry-After"].isdecimal()) == (503, True)
    return response


def test_a_page_that_is_shed_comes_back_by_itself_and_a_form_says_that_nothing_was_done(
    monkeypatch,
):
    page, form = (shed(monkeypatch, method, "/rooms/") for method in ("GET", "POST"))
    assert ("tries again" in page.text, page.headers["Refresh"]) == (
        True,
        page.headers["Retry-After"],
    )
    assert ("has not done that" in form.text, "Refresh" in form.headers) == (True, False)
    assert "chat-dock" not in page.text  # It would open a socket.
    assert "movimentado" in shed(monkeypatch, "GET", "/", **{"Accept-Language": "pt-BR"}).text


def test_a_script_and_a_program_that_are_shed_get_errors_of_their_own_kind(monkeypatch):
    notice = shed(monkeypatch, "POST", "/", **{"HX-Request": "true"})
    assert (notice.headers["HX-Retarget"], "<html" in notice.text) == ("#notices", False)
    assert shed(monkeypatch, "GET", "/api/v1/games").json()["code"] == "unavailable"
