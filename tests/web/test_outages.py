from uuid import uuid4

import pytest
from django.conf import settings

from fliperama.bus import registry
from fliperama.contracts.accounts import Identify, IdentifyToken, Role
from fliperama.contracts.stats import GetProgress
from tests.services.accounts.people import client_as


@pytest.fixture
def ana(database):
    return client_as(Role.PLAYER, "Ana")


def test_without_accounts_a_player_is_told_to_retry_and_keeps_their_cookie(ana, monkeypatch):
    monkeypatch.delitem(registry.handlers, Identify)
    for response in (ana.get(f"/m/{uuid4()}/ticket/"), ana.post("/games/pong/quick/")):
        assert (response.status_code, response["Retry-After"]) == (503, "2")
        assert settings.SESSION_COOKIE_NAME not in response.cookies


def test_without_accounts_a_program_is_told_to_retry(ana, monkeypatch):
    for kind in (Identify, IdentifyToken):
        monkeypatch.delitem(registry.handlers, kind)
    response = ana.get("/api/v1/me", headers={"Authorization": "Bearer any"})
    assert (response.json()["code"], response["Retry-After"]) == ("unavailable", "2")


def test_without_stats_pages_say_so_and_only_what_must_be_earned_waits(ana, monkeypatch):
    monkeypatch.delitem(registry.handlers, GetProgress)
    for path in ("/", "/games/smasher/"):
        assert "progress are unavailable" in ana.get(path).text
    fight = {"play": "solo", "mode": "campaign"}
    assert ana.post("/games/smasher/rooms/", fight | {"stage": 0}).status_code == 302
    assert ana.post("/games/smasher/rooms/", fight | {"stage": 1}).status_code == 503
