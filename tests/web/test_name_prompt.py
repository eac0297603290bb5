"""Someone who follows a link is asked what to call them, and is then in."""

import re

import pytest
from django.test import Client

from fliperama.contracts.accounts import Role
from fliperama.services.accounts.models import Player
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of, guest_client
from tests.web.tournaments.driver import create

PROMPT = 'id="name-prompt"'


@pytest.fixture(params=["tournament", "room"])
def link(request, database):
    host = client_as(Role.GM, "Gil")
    if request.param == "tournament":
        return (url := create(host)), f"{url}join/"
    url = host.post("/games/pong/rooms/", {"play": "online"}).url
    return url, f"{url}enter/"


def test_a_typed_name_is_used_and_not_asked_for_again(link):
    page, way_in = link
    for visitor in (Client(), guest_client()):  # The second finds the room full, and watches.
        assert PROMPT in visitor.get(page).text
        inside = visitor.post(way_in, {"display_name": "Ana"}, follow=True).text
        assert actor_of(visitor).name == "Ana"
        assert PROMPT not in inside
    assert {"Ana [1]", "Ana [2]"} <= set(re.findall(r">([^<>]+)</bdi>", inside))
    assert PROMPT not in client_as(Role.PLAYER, "Bia").get(page).text


def test_an_empty_field_gives_the_made_up_name_that_was_shown(link, client):
    page, way_in = link
    offered = re.search(r'placeholder="(\w+#\d+)"', client.get(page).text)[1]
    client.post(way_in, {"display_name": " ", "made_up_name": offered})
    assert actor_of(client).name == offered
    for wanted in (offered, "Gil"):
        (other := Client()).post(way_in, {"made_up_name": wanted})
        assert actor_of(other).name != wanted


def test_a_refused_name_is_shown_again_with_the_reason(link, client):
    reply = client.post(link[1], {"display_name": "Admin", "made_up_name": "Neon#1234"})
    assert reply.status_code == 400
    for expected in ('value="Admin"', 'placeholder="Neon#1234"', "could pass for staff"):
        assert expected in reply.text
    assert Player.objects.count() == 1


def test_playing_alone_asks_nothing(database, client):
    page = client.post("/games/pong/rooms/", {"play": "ai:easy"}, follow=True)
    assert page.status_code == 200
    assert PROMPT not in page.text
