"""Every route of the pages of nights and seasons, as everyone."""

from uuid import uuid4

from django.test import Client
from django.urls import resolve

from fliperama import bus
from fliperama.contracts.accounts import Role
from fliperama.contracts.groups import MakeGroup
from fliperama.contracts.tournaments.seasons import CreateSeason
from fliperama.web.nights import urls
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.services.tournaments.night_driver import NightDriver, plan
from tests.web.access_matrix import who_gets_in

WHO = ("nobody", "spectator", "player", "gm", "admin", "attendee", "owner")
EVERYONE, GMS, MANAGERS = set(WHO), {"gm", "admin", "owner"}, {"admin", "owner"}
ITEM = "name=Arena game=pong format=arena minutes=5 team_best=5"
BUTTONS = "start pause finish cancel more-time announce controls"
ITEM_BUTTONS = "start end before/{item} skip restore"
ROUTES = {
    "GET /nights/": EVERYONE,
    "GET /nights/new/": GMS,
    "POST /nights/new/ preset=party": GMS,
    **{f"GET {{night}}{page}": EVERYONE for page in ("", "report/", "report.csv", "report.json")},
    "POST {night}join/": EVERYONE - {"spectator"},
    "POST {night}withdraw/": {"attendee"},
    **{f"GET {{night}}{p}/": MANAGERS for p in ("console", "edit", "items/new", "items/{item}")},
    "GET {night}raids/new/": MANAGERS,
    "POST {night}raids/new/ name=Raid round_0=0 level=1 teams=0 tap_along=1": MANAGERS,
    "POST {night}edit/ name=Saturday": MANAGERS,
    f"POST {{night}}items/new/ {ITEM}": MANAGERS,
    f"POST {{night}}items/{{item}}/ {ITEM}": MANAGERS,
    **{f"POST {{night}}{button}/": MANAGERS for button in BUTTONS.split()},
    **{f"POST {{night}}items/{{item}}/{button}/": MANAGERS for button in ITEM_BUTTONS.split()},
    **{f"POST {{night}}people/{{person}}/{button}/": MANAGERS for button in ("remove", "restore")},
    "GET /seasons/new/": GMS,
    "POST /seasons/new/ name=Spring counted_nights=3": GMS,
    **{f"GET {{season}}{p}": MANAGERS | {"attendee"} for p in ("", "report.csv", "report.json")},
    "GET {season}edit/": MANAGERS,
    "POST {season}edit/ name=Autumn counted_nights=3": MANAGERS,
}


def test_no_route_is_missing_from_the_table():
    blanks = {"night": "/n/A/", "season": "/seasons/1/", "item": 1, "person": uuid4()}
    walked = {resolve(row.split()[1].format(**blanks)).route for row in ROUTES}
    assert walked == {str(pattern.pattern) for pattern in urls.urlpatterns}


def test_every_route_admits_those_that_it_should_and_nobody_else(guest):
    roles = {name: Role.__members__.get(name.upper(), Role.PLAYER) for name in WHO[1:]}
    clients = {name: client_as(role, name) for name, role in (roles | {"owner": Role.GM}).items()}
    gm, attendee = actor_of(clients["owner"]), actor_of(clients["attendee"])
    season_id = bus.ask(CreateSeason(gm, "Spring", 3, bus.ask(MakeGroup(gm, "6B"))))
    night = NightDriver(guest, [attendee], plan(), plan(), gm=gm, season_id=season_id).start()
    blanks = {"night": f"/n/{night.code}/", "season": f"/seasons/{season_id}/"}
    blanks |= {"item": night.board().upcoming.id, "person": attendee.player_id}
    assert who_gets_in(ROUTES, clients | {"nobody": Client()}, blanks) == ROUTES
