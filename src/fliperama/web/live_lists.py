"""The live lists: rooms to join, matches to watch, and the viewer's own rooms."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.catalogue import find_game, games
from fliperama.contracts.lobby import PUBLIC_ROOMS_TOPIC, ListMyRooms, ListPublicRooms, RoomInfo
from fliperama.contracts.matches import LIVE_MATCHES_TOPIC, ListLiveMatches
from fliperama.frontend import topic_tickets
from fliperama.frontend.visitors import WebRequest
from fliperama.web.names import PlayerNames, team_names


@require_safe
def rooms(request: WebRequest) -> HttpResponse:
    context = {
        "rows": _rows(bus.ask(ListPublicRooms())),
        "modes": [(g, mode) for g in games().values() for mode in g.modes if mode.seats > 1],
        "live_ticket": topic_tickets.ticket_for(PUBLIC_ROOMS_TOPIC),
    }
    return render(request, "web/rooms.html", context)


@require_safe
def watch(request: WebRequest) -> HttpResponse:
    matches = bus.ask(ListLiveMatches())
    names, rows = PlayerNames(who for match in matches for who in match.lineup.occupants), []
    for match in matches:
        game, lineup = find_game(match.lineup.game), match.lineup
        sides = team_names(game.mode(lineup.mode), names.of_fixture(lineup))
        rows.append((match, game, sides))
    context = {"rows": rows, "live_ticket": topic_tickets.ticket_for(LIVE_MATCHES_TOPIC)}
    return render(request, "web/watch.html", context)


@require_safe
def my_rooms(request: WebRequest) -> HttpResponse:
    mine = bus.ask(ListMyRooms(request.actor)) if request.actor else []
    elsewhere = [room for room in mine if f"/r/{room.code}/" != request.GET.get("from")]
    return render(request, "web/_my_rooms.html", {"rows": _rows(elsewhere)})


def _rows(rooms: list[RoomInfo]) -> list[dict[str, object]]:
    seated = [seat.occupant for room in rooms for seat in room.seats]
    names, rows = PlayerNames([*seated, *(room.host_id for room in rooms)]), []
    for room in rooms:
        if game := games().get(room.game):
            mode, occupants = game.mode(room.mode), [seat.occupant for seat in room.seats]
            sides = team_names(mode, names.of_seats(game, room.kind, occupants))
            sides = sides if any(occupants) else [names.of(room.host_id)]
            rows.append({"room": room, "game": game, "mode": mode, "sides": sides})
    return rows
