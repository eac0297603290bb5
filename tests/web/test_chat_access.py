"""Walks every route of chat as every role, inside and outside the conversation."""

import pytest
from django.conf import settings
from django.test import Client
from django.urls import resolve

from fliperama import bus
from fliperama.contracts.accounts import Identify, Role
from fliperama.contracts.chat import ChatChannel, ChatScope, SendMessage
from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.chat import limits
from fliperama.web.chat.urls import urlpatterns
from tests.services.accounts.people import client_as
from tests.services.chat.rooms import open_doubles

pytestmark = pytest.mark.usefixtures("database")

# The guest is the author's teammate, the player a rival, and the spectator is in the room.
# The GM and the admin are strangers to the room. The private message is to the guest.
WHO = ("stranger", "guest", "spectator", "player", "gm", "admin")
ROUTES = {
    "GET /chat/?room={code}": (200, 200, 200, 200, 200, 200),
    "GET /chat/private/": (200, 200, 200, 200, 200, 200),
    "GET /chat/everyone/?q=secret": (200, 200, 200, 200, 200, 200),
    "GET /chat/room-{code}/": (404, 200, 200, 200, 404, 404),
    "GET /chat/team-{code}/": (404, 200, 404, 404, 404, 404),
    "GET /chat/private-{author}/": (404, 200, 200, 200, 200, 200),
    "GET /chat/muted/": (200, 200, 200, 200, 200, 200),
    "GET /chat/reports/": (403, 403, 403, 403, 403, 200),
    "GET /inbox/": (200, 200, 200, 200, 200, 200),
    "POST /chat/everyone/send/": (302, 302, 302, 302, 302, 302),
    "POST /chat/room-{code}/send/": (404, 302, 302, 302, 404, 404),
    "POST /chat/team-{code}/send/": (404, 302, 404, 404, 404, 404),
    "POST /chat/private-{author}/send/": (302, 302, 302, 302, 302, 302),
    "POST /chat/everyone/report/{everyone}/": (302, 302, 302, 302, 302, 302),
    "POST /chat/everyone/report/{team}/": (404, 404, 404, 404, 404, 404),
    "POST /chat/room-{code}/report/{room}/": (404, 302, 302, 302, 404, 404),
    "POST /chat/team-{code}/report/{team}/": (404, 302, 404, 404, 404, 404),
    "POST /chat/private-{author}/report/{private}/": (404, 302, 404, 404, 404, 404),
    "POST /chat/mute/?player={author}": (302, 302, 302, 302, 302, 302),
    "POST /chat/dismiss/{everyone}/": (403, 403, 403, 403, 403, 302),
    "POST /chat/remove/{everyone}/": (403, 403, 403, 403, 403, 302),
}


def actor_of(client):
    return bus.ask(Identify(client.cookies[settings.SESSION_COOKIE_NAME].value))


@pytest.fixture
def world(guest):
    clients = {who: client_as(Role[who.upper()], f"The {who}") for who in WHO[2:]}
    clients["guest"] = Client()
    clients["guest"].post("/chat/everyone/send/", {"text": "<b>hi</b>"})
    author, mate = guest(), actor_of(clients["guest"])
    code = open_doubles(author, mate, actor_of(clients["player"]), actor_of(clients["spectator"]))
    names = {"code": code, "author": author.player_id}
    for channel, text in (
        (ChatChannel(ChatScope.EVERYONE), "for all"),
        (ChatChannel(ChatScope.ROOM, code), "for the room"),
        (ChatChannel(ChatScope.TEAM, code), "secret plan"),
        (ChatChannel(ChatScope.PRIVATE, partner_id=mate.player_id), "secret plan"),
    ):
        names[channel.scope.value] = bus.ask(SendMessage(author, channel, text))
    return clients, names


def test_the_table_has_every_route(world):
    paths = [route.split()[1].partition("?")[0].format(**world[1]) for route in ROUTES]
    assert {resolve(path).route for path in paths} == {str(url.pattern) for url in urlpatterns}


@pytest.mark.parametrize("who", WHO)
def test_each_route_lets_in_only_those_it_should(world, who, monkeypatch):
    monkeypatch.setattr(limits, "WRITES_PER_PLAYER", RateLimiter("chat", len(ROUTES), 60))
    clients, names = world
    for route, statuses in ROUTES.items():
        method, path = route.format(**names).split()
        client = clients.get(who) or Client()
        form = {"text": "hello", "silence": "muted"}
        response = client.post(path, form) if method == "POST" else client.get(path)
        assert response.status_code == statuses[WHO.index(who)], route
        assert who == "guest" or "secret plan" not in response.text, route


def test_a_message_is_text_and_odd_input_is_no_error(world):
    client = world[0]["player"]
    assert "&lt;b&gt;hi&lt;/b&gt;" in client.get("/chat/").text
    for query in ("before=" + "9" * 30, "before=²", "q=%00", "room=%00", "q=" + "a+" * 2000):
        assert client.get(f"/chat/everyone/?{query}").status_code == 200
    assert client.post("/chat/mute/?player=x", {"silence": "muted"}).status_code == 400
    assert client.get("/chat/private/?name=nobody").status_code == 404
    assert client.get("/chat/private/?name=THE GM").status_code == 302


def test_an_admin_is_told_of_a_report_and_sees_who_made_it(world):
    clients, names = world
    clients["player"].post(f"/chat/everyone/report/{names['everyone']}/")
    assert "A message was reported" in clients["admin"].get("/inbox/").text
    page = clients["admin"].get("/chat/reports/").text
    assert "for all" in page
    assert "The player" in page
