"""Every route of the tournament pages, as everyone."""

from django.test import Client
from django.urls import resolve

from fliperama.contracts.accounts import Role
from fliperama.web.tournaments import urls
from tests.services.accounts.people import client_as
from tests.web.access_matrix import who_gets_in
from tests.web.tournaments.driver import SETTINGS, create, info

WHO = ("nobody", "spectator", "player", "gm", "admin", "entrant", "owner")
EVERYONE, GMS, MANAGERS = set(WHO), {"gm", "admin", "owner"}, {"admin", "owner"}
PLAYERS = EVERYONE - {"spectator"}
FORM = " ".join(f"{name}={value}" for name, value in (SETTINGS | {"name": "Cup"}).items())

# {open} is taking entries, and {busy} has started. The entrant is {early} in one and {late} in the
# other.
ROUTES = {
    "GET /tournaments/": EVERYONE,
    "GET /tournaments/new/": GMS,
    "POST /tournaments/new/ " + FORM: GMS,
    "GET {open}": EVERYONE,
    "GET {busy}": EVERYONE,
    "POST {open}join/": PLAYERS,
    "POST {open}check-in/": {"entrant"},
    "POST {open}withdraw/": {"entrant"},
    "POST {open}follow/": EVERYONE,
    "POST {open}unfollow/": EVERYONE,
    "POST {busy}ready/": PLAYERS,
    "GET {open}edit/": MANAGERS,
    "POST {open}edit/ " + FORM: MANAGERS,
    "POST {open}start/": MANAGERS,
    "POST {busy}pause/": MANAGERS,
    "POST {busy}cancel/": MANAGERS,
    "POST {swiss}rounds/1/": MANAGERS,
    "POST {arena}team/1/": PLAYERS,
    "POST {arena}more-time/": MANAGERS,
    "POST {arena}bell/": MANAGERS,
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
    blanks |= dict.fromkeys(("swiss", "arena"), "/t/C/")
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
    for kind, terms in (("swiss", {}), ("arena", {"minutes": 5, "teams": "A,B", "team_best": 1})):
        blanks[kind] = create(gm, format=kind, **terms)
        for name in ("entrant", "gm") if kind == "swiss" else ():
            clients[name].post(f"{blanks[kind]}join/")
        gm.post(f"{blanks[kind]}start/")
    assert who_gets_in(ROUTES, clients, blanks) == ROUTES
