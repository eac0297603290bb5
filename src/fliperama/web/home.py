"""The home page: the games, each with a demo and one-click ways to play."""

import msgspec
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.catalogue import games
from fliperama.contracts.lobby import ListMyRooms, RoomInfo
from fliperama.contracts.matches import GetDemo
from fliperama.frontend.visitors import WebRequest
from fliperama.web.names import Names
from fliperama.web.options import option_fields


@require_safe
def home(request: WebRequest) -> HttpResponse:
    rooms = bus.ask(ListMyRooms(request.actor)) if request.actor else []
    rooms = [room for room in rooms if room.game in games()]
    names = Names(seat.occupant for room in rooms for seat in room.seats)
    context = {
        "cabinets": [(game, option_fields(game, {})) for game in games().values()],
        "rooms": [(room, games()[room.game], _pairing(room, names)) for room in rooms],
    }
    return render(request, "web/home.html", context)


@require_safe
def demo(request: WebRequest, game_id: str) -> HttpResponse:
    replay = bus.ask(GetDemo(game_id))
    return HttpResponse(msgspec.json.encode(replay), content_type="application/json")


def _pairing(room: RoomInfo, names: Names) -> str:
    occupants = [seat.occupant for seat in room.seats]
    return " - ".join(names.of_seats(games()[room.game], room.kind, occupants))
