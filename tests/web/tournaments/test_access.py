"""Every route of the tournament pages, as everyone."""

import copy

from django.db import connection
from django.test import Client
from django.urls import resolve

from fliperama.contracts.accounts import Role
from fliperama.web.tournaments import urls
from tests.services.accounts.people import client_as
from tests.web.tournaments.driver import SETTINGS, create, info

WHO = ("nobody", "spectator", "player", "gm", "admin", "entrant", "owner")
EVERYONE, GMS, MANAGERS = set(WHO), {"gm", "admin", "owner"}, {"admin", "owner"}
PLAYERS = EVERYONE - {"spectator"}

# {open} is taking entries, and {busy} has started. The entrant is {early} in one and {late} in the
# other.
ROUTES = {
    "GET /tournaments/": EVERYONE,
    "GET /tournaments/new/": GMS,
    "POST /tournaments/new/ SETTINGS": GMS,
    "GET {open}": EVERYONE,
    "GET {busy}": EVERYONE,
    "GET {busy}projector/": EVERYONE,
    "POST {busy}projector/": EVERYONE,
    "POST {open}join/": PLAYERS,
    "POST {open}check-in/": {"entrant"},
    "POST {open}withdraw/": {"entrant"},
    "POST {open}follow/": EVERYONE,
    "POST {open}unfollow/": EVERYONE,
    "POST {busy}ready/": PLAYERS,
    "GET {open}edit/": MANAGERS,
    "POST {open}edit/ SETTINGS": MANAGERS,
    "POST {open}start/": MANAGERS,
    "POST {busy}pause/": MANAGERS,
    "POST {busy}cancel/": MANAGERS,
    "GET {busy}series/winners-1-1/": EVERYONE,
    "POST {busy}series/winners-1-1/ ruling=award winner={late}": MANAGERS,
    "POST {busy}series/winners-1-1/ ruling=again": MANAGERS,
    "GET {open}entrants/": MANAGERS,
    "POST {open}entrants/ names=Ana": MANAGERS,
    "POST {open}entrants/ row_name=player row_ticked=0 confirm=add": MANAGERS,
    "POST {open}fill/ level=easy count=1": MANAGERS,
    "POST {busy}disqualify/ entrant={late}": MANAGERS,
    "GET {open}seeds/": MANAGERS,
    "POST {open}seeds/ by=random": MANAGERS,
    "POST {open}entrants/{early}/check-in/": MANAGERS,
    "POST {open}entrants/{early}/remove/": MANAGERS,
    **{
        f"GET {whose}report{ending}": EVERYONE
        for whose in ("{open}", "{busy}entrants/{late}/")
        for ending in ("/", ".csv", ".json")
    },
}


def test_no_route_is_missing_from_the_table():
    blanks = {"open": "/t/A/", "busy": "/t/B/", "early": 1, "late": 2}
    walked = {resolve(row.split()[1].format(**blanks)).route for row in ROUTES}
    assert walked == {str(pattern.pattern) for pattern in urls.urlpatterns}


def test_every_route_admits_those_that_it_should_and_nobody_else(gm):
    roles = {name: Role.__members__.get(name.upper(), Role.PLAYER) for name in WHO[1:-1]}
    clients = {name: client_as(role, name) for name, role in roles.items()}
    clients |= {"nobody": Client(), "owner": gm}
    blanks = {"open": create(gm, needs_check_in=True), "busy": create(gm)}
    for name, which in (("early", "open"), ("late", "busy")):
        clients["entrant"].post(f"{blanks[which]}join/")
        gm.post(f"{blanks[which]}fill/", {"level": "easy", "count": 1})
        blanks[name] = info(blanks[which]).entrants[0].id
    gm.post(f"{blanks['busy']}start/")
    untouched = type(connection.connection)(":memory:")
    connection.connection.backup(untouched)
    admitted = {row: set() for row in ROUTES}
    for row in ROUTES:
        method, path, *fields = row.format(**blanks).split()
        form = (
            SETTINGS
            if fields == ["SETTINGS"]
            else dict(field.split("=") for field in fields) or None
        )
        for who in WHO:
            client = Client()
            client.cookies = copy.deepcopy(clients[who].cookies)
            status = getattr(client, method.lower())(path, form).status_code
            assert status < 400 or status == 403, (row, who, status)
            if status < 400:
                admitted[row].add(who)
            untouched.backup(connection.connection)
    assert admitted == ROUTES
