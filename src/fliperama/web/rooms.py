"""A room's page, and all that can be done there."""

from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import (
    AskRematch,
    ChangeOptions,
    GetRoom,
    JoinRoom,
    LeaveRoom,
    OpenRoom,
    RoomInfo,
    Stage,
    StartMatch,
    room_topic,
)
from fliperama.contracts.matches import Kind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend import topics
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.names import Names
from fliperama.web.options import option_fields, posted_options

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


@require_POST
def open_room(request: WebRequest, game_id: str) -> HttpResponse:
    game = find_game(game_id)
    kind, _, level = request.POST.get("play", "").partition(":")
    if kind not in list(Kind):
        raise Refusal(Reason.BAD_OPTIONS)
    mode = game.mode(request.POST.get("mode", game.modes[0].id))
    options = posted_options(mode, request.POST)
    opening = OpenRoom(admit(request), game.id, mode.id, options, Kind(kind), level)
    return redirect("room", bus.ask(opening).code)


@require_safe
def find(request: WebRequest) -> HttpResponse:
    """Takes a code, or a whole link pasted in its place."""
    code = request.GET.get("code", "").strip().rstrip("/").rpartition("/")[2]
    return redirect("room", bus.ask(GetRoom(code)).code)


@require_safe
def room(request: WebRequest, code: str) -> HttpResponse:
    template = "web/_room.html" if request.htmx else "web/room.html"
    return _show(request, template, bus.ask(GetRoom(code)))


@require_POST
def join(request: WebRequest, code: str) -> HttpResponse:
    return _go(request, reverse("room", args=[bus.ask(JoinRoom(admit(request), code)).code]))


@require_POST
def leave(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(LeaveRoom(admit(request), code))
    return redirect("home")


@require_POST
def change_options(request: WebRequest, code: str) -> HttpResponse:
    room = bus.ask(GetRoom(code))
    options = posted_options(find_game(room.game).mode(room.mode), request.POST)
    bus.ask(ChangeOptions(admit(request), code, options))
    return HttpResponse(status=204)


@require_POST
def start(request: WebRequest, code: str) -> HttpResponse:
    return _show(request, "web/_room.html", bus.ask(StartMatch(admit(request), code)))


@require_http_methods(["GET", "POST"])
def rematch(request: WebRequest, code: str) -> HttpResponse:
    """The buttons of the end screen. They follow the room into its next match."""
    if request.method == "POST":
        return _show(request, "web/_rematch.html", bus.ask(AskRematch(admit(request), code)))
    return _show(request, "web/_rematch.html", bus.ask(GetRoom(code)))


def room_context(request: WebRequest, room: RoomInfo) -> dict[str, object]:
    game = find_game(room.game)
    occupants = [seat.occupant for seat in room.seats]
    names = Names(occupants).of_seats(game, room.kind, occupants)
    player_id = request.actor.player_id if request.actor else None
    return {
        "room": room,
        "game": game,
        "seats": list(zip(room.seats, game.mode(room.mode).seat_labels, names, strict=True)),
        "my_seat": room.seat_of(player_id) if player_id else None,
        "is_host": room.host_id == player_id,
        "challengers": [n for s, n in zip(room.seats, names, strict=True) if s.wants_rematch],
        "fields": option_fields(game, game.mode(room.mode), room.options),
        "live_ticket": topics.ticket_for(room_topic(room.code)),
    }


def _show(request: WebRequest, template: str, room: RoomInfo) -> HttpResponse:
    context = room_context(request, room)
    # The end screen can be a moment ahead of the lobby: it must not be sent back to its own match.
    is_new = str(room.match_id) != request.GET.get("after")
    if context["my_seat"] and room.stage is Stage.PLAYING and is_new:
        return _go(request, reverse("match", args=[room.match_id]))
    if template == "web/room.html" and room.kind is Kind.ONLINE:
        context |= _invitation(request, room)
    return render(request, template, context | {"after": request.GET.get("after")})


def _go(request: WebRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _invitation(request: WebRequest, room: RoomInfo) -> dict[str, object]:
    """The host may be at `localhost`, which is no address to give to a friend."""
    here = request.build_absolute_uri("/").rstrip("/")
    is_private = urlsplit(here).hostname in LOOPBACK_HOSTS
    site = settings.SHARED_URL if is_private and settings.SHARED_URL else here
    link = site + reverse("room", args=[room.code])
    picture = segno.make_qr(link).svg_inline(omitsize=True, border=2, light="#fff")
    return {
        "link": link,
        "qr_code": mark_safe(picture),
        "is_unreachable": is_private and not settings.SHARED_URL,
    }
