"""A player's past matches, and their replays."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.stats import FindReplay, GetHistory
from fliperama.frontend.visitors import WebRequest
from fliperama.web.matches import player_of
from fliperama.web.names import Names
from fliperama.web.results import everyone_in, summarise


@require_safe
def history(request: WebRequest) -> HttpResponse:
    if request.actor is None:
        return render(request, "web/history.html")
    number = request.GET.get("page", "")[:9]
    page = bus.ask(GetHistory(request.actor, int(number) if number.isdecimal() else 1))
    names = Names(who for match in page.matches for who in everyone_in(match))
    summaries = [
        summarise(match, match.outcome, names, request.actor.player_id)
        for match in page.matches
        if match.outcome
    ]
    return render(request, "web/history.html", {"page": page, "summaries": summaries})


@require_safe
def replay(request: WebRequest, match_id: UUID) -> HttpResponse:
    data = blobs.get(bus.ask(FindReplay(player_of(request), match_id)))
    disposition = f'attachment; filename="fliperama-{match_id}.json"'
    return HttpResponse(data, "application/json", headers={"Content-Disposition": disposition})
