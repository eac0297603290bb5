"""A match's page: the game while it runs, and the result once it is over."""

from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import FindRoomOfMatch
from fliperama.contracts.matches import Fixture, GetMatch, IssueTicket, Kind, play_of
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend.visitors import WebRequest
from fliperama.web.home import progress_of
from fliperama.web.names import Names
from fliperama.web.parts import game_template
from fliperama.web.results import summarise
from fliperama.web.rooms import room_context


@require_safe
def match(request: WebRequest, match_id: UUID) -> HttpResponse:
    actor = player_of(request)
    info = bus.ask(GetMatch(actor, match_id))
    names = Names(info.fixture.occupants)
    if info.outcome is None:
        return render(request, "web/match.html", _play_context(actor, info.fixture, names))
    room = bus.ask(FindRoomOfMatch(actor, match_id))
    context = room_context(request, room) if room else {}
    context["summary"] = summarise(info.fixture, info.outcome, names, actor.player_id)
    context |= {"after": match_id, **_fixture_context(info.fixture)}
    if result := info.outcome.result:
        game = find_game(info.fixture.game)
        play = play_of(info.fixture, result, info.fixture.seats_of(actor.player_id)[0])
        context["report"] = game.career.report(progress_of(actor).get(game.id, {}), play)
    return render(request, "web/_result.html" if request.htmx else "web/result.html", context)


@require_safe
def ticket(request: WebRequest, match_id: UUID) -> HttpResponse:
    return JsonResponse({"ticket": bus.ask(IssueTicket(player_of(request), match_id))})


def player_of(request: WebRequest) -> Actor:
    """A stranger has played no match."""
    if request.actor is None:
        raise Refusal(Reason.NO_SUCH_MATCH)
    return request.actor


def _fixture_context(fixture: Fixture) -> dict[str, object]:
    game = find_game(fixture.game)
    parts = {part: game_template(game, part) for part in ("controls", "menu", "pads", "report")}
    return {"game": game, "fixture": fixture, "parts": parts}


def _play_context(actor: Actor, fixture: Fixture, names: Names) -> dict[str, object]:
    game = find_game(fixture.game)
    seat_names = names.of_seats(game, fixture.kind, fixture.occupants)
    seats = fixture.seats_of(actor.player_id)
    return {
        **_fixture_context(fixture),
        "names": seat_names,
        "own_seats": seats,
        "config": {
            "module": static(f"games/{game.id}/game.js"),
            "socketPath": f"/play/{fixture.match_id}",
            "ticketUrl": reverse("ticket", args=[fixture.match_id]),
            "silenceMs": game.timing.silence_ms,
            "seats": seats,
            "names": seat_names,
            "solo": fixture.kind is not Kind.ONLINE,
        },
    }
