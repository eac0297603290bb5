"""Every route of `web`, as everyone. Accounts and chat have tables of their own."""

from uuid import uuid4

import pytest
from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver, resolve

from fliperama.bus import outbox
from fliperama.contracts.accounts import Role
from fliperama.services.lobby.models import Invitation, Room
from fliperama.web import urls
from tests.services.accounts.people import client_as
from tests.web.access_matrix import who_gets_in

# The first six are strangers to the room, in order of rank. The rest are in it.
WHO = ("nobody", "guest", "spectator", "player", "gm", "admin", "watcher", "seated", "host")
EVERYONE, MEMBERS, HOST = set(WHO), {"watcher", "seated", "host"}, {"host"}
PLAYERS = EVERYONE - {"spectator"}

# {open} is a doubles room with two seats free. {busy} is playing {match}.
ROUTES = {
    "GET /": EVERYONE,
    "GET /admin/": EVERYONE,  # It only leads to the admin area.
    "GET /manifest.webmanifest": EVERYONE,
    "GET /brand/accent.css": EVERYONE,
    "GET /brand/icon-192.png": EVERYONE,
    "GET /brand/logo.webp": set(),  # This arcade has neither a logo nor terms.
    "GET /terms/": set(),
    "GET /services/": {"admin"},
    "POST /services/ service=stats id={anyone}": {"admin"},
    "GET /internal/play/{match}": set(),
    "POST /language/ language=en": EVERYONE,
    "GET /settings/": EVERYONE,
    "GET /games/pong/": EVERYONE,
    "GET /games/pong/demo/": EVERYONE,
    "GET /games/smasher/catalogue/": EVERYONE,
    "GET /games/smasher/board/?mode=fight": EVERYONE,
    "POST /games/pong/rooms/ play=local": PLAYERS,
    "GET /games/pong/quick/": EVERYONE,
    "POST /games/pong/quick/": PLAYERS,
    "POST /games/pong/seek/": PLAYERS,
    "POST /stop-seeking/": EVERYONE,
    "GET /rooms/": EVERYONE,
    "GET /watch/": EVERYONE,
    "GET /friends/": EVERYONE,
    "POST /friends/add/ name=invitee": EVERYONE,
    "POST /friends/{anyone}/remove/": EVERYONE,
    "POST /invitations/{invitation}/accept/": {"watcher"},
    "POST /invitations/{invitation}/decline/": {"watcher"},
    "GET /join/?code={open}": EVERYONE,
    "GET /r/{open}/": EVERYONE,
    "POST /r/{open}/enter/": PLAYERS,
    "POST /r/{open}/join/": PLAYERS,
    "POST /r/{open}/join/3/": PLAYERS,
    "POST /r/{open}/watch/": EVERYONE,
    "POST /r/{open}/queue/": PLAYERS,
    "POST /r/{open}/leave/": EVERYONE,
    "POST /r/{open}/bot/2/ level=easy": HOST,
    "POST /r/{open}/invite/ name=invitee": HOST,
    "POST /r/{open}/remove/{anyone}/": HOST,
    "POST /r/{open}/options/ points=3": HOST,
    "POST /r/{busy}/start/": HOST,
    "POST /r/{busy}/rematch/": {"seated", "host"},
    "GET /m/{match}/": MEMBERS,
    "POST /m/{match}/watch/": MEMBERS,
    "GET /m/{match}/ticket/": MEMBERS,
    "GET /m/{match}/watch-replay/": set(),
    "GET /m/{match}/challenge/": set(),
}


def test_no_route_is_missing_from_a_table():
    blanks = dict.fromkeys(("open", "busy", "match", "anyone", "invitation"), uuid4())
    walked = {resolve(row.split()[1].split("?")[0].format(**blanks)).route for row in ROUTES}
    assert walked == {str(p.pattern) for p in urls.urlpatterns if isinstance(p, URLPattern)}
    included = [p.urlconf_name.__name__ for p in urls.urlpatterns if isinstance(p, URLResolver)]
    assert included == [
        "fliperama.web.chat.urls",
        "fliperama.web.tournaments.urls",
        "fliperama.web.big_screen.urls",
        "fliperama.web.nights.urls",
        "fliperama.web.raids.urls",
        "fliperama.web.moderation.urls",
        "fliperama.web.groups.urls",
        "fliperama.web.api.urls",
        "fliperama.web.stats.urls",
        "fliperama.web.songs.urls",
    ]
    assert {str(p.pattern) for p in get_resolver().url_patterns} == {"accounts/", ""}


@pytest.fixture
def world(database):
    clients = {
        name: client_as(Role.__members__.get(name.upper(), Role.PLAYER), name) for name in WHO[2:]
    }
    clients |= {"nobody": Client(), "guest": Client()}
    clients["guest"].post("/stop-seeking/")
    client_as(Role.PLAYER, "invitee")
    host, blanks = clients["host"], {"anyone": uuid4()}
    for name, mode in (("open", "doubles"), ("busy", "duel")):
        room = host.post("/games/pong/rooms/", {"play": "online", "mode": mode}).url
        clients["seated"].post(f"{room}join/")
        clients["watcher"].post(f"{room}watch/")
        blanks[name] = room.split("/")[2]
    host.post(f"{room}start/")
    host.post(f"{room}invite/", {"name": "watcher"})
    outbox.relay()
    blanks["match"] = Room.objects.get(code=blanks["busy"]).match_id
    blanks["invitation"] = Invitation.objects.get().id
    return clients, blanks


def test_every_route_admits_those_that_it_should_and_nobody_else(world):
    assert who_gets_in(ROUTES, *world) == ROUTES
