"""A room of doubles for tests of who hears what."""

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import EnterRoom, JoinRoom, OpenRoom
from fliperama.contracts.matches import MatchKind


def open_doubles(host, mate, rival, watcher):
    teams = find_game("pong").mode("doubles").teams
    code = bus.ask(OpenRoom(host, "pong", "doubles", {}, MatchKind.ONLINE)).code
    bus.ask(JoinRoom(mate, code, teams.index(teams[0], 1)))
    bus.ask(JoinRoom(rival, code))
    bus.ask(EnterRoom(watcher, code))
    return code
