"""The home page: the games, each with a demo and one-click ways to play."""

import msgspec
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.catalogue import games
from fliperama.contracts.lobby import ListMyRooms
from fliperama.contracts.matches import GetDemo
from fliperama.frontend.visitors import WebRequest
from fliperama.web.options import option_fields


@require_safe
def home(request: WebRequest) -> HttpResponse:
    rooms = bus.ask(ListMyRooms(request.actor)) if request.actor else []
    context = {
        "cabinets": [(game, option_fields(game, {})) for game in games().values()],
        "rooms": [(room, games()[room.game]) for room in rooms if room.game in games()],
    }
    return render(request, "web/home.html", context)


@require_safe
def demo(request: WebRequest, game_id: str) -> HttpResponse:
    replay = bus.ask(GetDemo(game_id))
    return HttpResponse(msgspec.json.encode(replay), content_type="application/json")
