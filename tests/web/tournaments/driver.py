"""Sets tournaments up through their pages."""

from fliperama import bus
from fliperama.contracts.accounts import Role
from fliperama.contracts.tournaments.queries import GetTournament
from tests.services.accounts.people import client_as

SETTINGS = {
    "name": "Friday <night>",
    "game": "pong",
    "pong-points": 3,
    "format": "single",
    "best_of": 1,
    "entry": "open",
    "size": 64,
    "seeding": "hand",
    "no_show_s": 180,
}


def create(gm, **changes):
    """Returns the tournament's path."""
    return gm.post("/tournaments/new/", SETTINGS | changes).url.removesuffix("entrants/")


def start(gm, names, **changes):
    """Returns the path, and a client for each name."""
    url, clients = create(gm, **changes), [client_as(Role.PLAYER, name) for name in names]
    for client in clients:
        client.post(f"{url}join/")
    gm.post(f"{url}start/")
    return url, clients


def info(url):
    return bus.ask(GetTournament(None, url.split("/")[2]))


def award(gm, url, key, side=0, **more):
    series = next(series for series in info(url).series if series.key == key)
    ruling = {"ruling": "award", "winner": series.sides[side].entrant_id, **more}
    return gm.post(f"{url}series/{key}/", ruling)
