"""Opening a raid, and getting into one by its code."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.raids import FindRaid, OpenRaid
from fliperama.frontend.priority import leads_into_match
from fliperama.frontend.visitors import WebRequest, admit, admit_by_name
from fliperama.web.match_files import raid_files
from fliperama.web.name_prompt import asks_again_on, name_prompt
from fliperama.web.options import posted_options


@require_POST
def open_raid(request: WebRequest, game_id: str) -> HttpResponse:
    """The browser that opens a raid becomes its screen."""
    options = posted_options(find_game(game_id).require_raid().mode, request.POST)
    fixture = bus.ask(OpenRaid(admit(request), game_id, options, request.POST.get("code", "")))
    return redirect(reverse("match", args=[fixture.match_id]) + "?projector")


@leads_into_match()
@require_safe
def way_in(request: WebRequest, code: str) -> HttpResponse:
    return _way_in(request, code)


def _way_in(request: WebRequest, code: str, name_problem: str = "") -> HttpResponse:
    fixture, prompt = bus.ask(FindRaid(code)), name_prompt(request, name_problem)
    if request.actor and not prompt:
        return redirect("match", fixture.match_id)
    game = find_game(fixture.game)
    context = {"code": code.upper(), "game": game, "prompt": prompt, "files": raid_files(game.id)}
    return render(request, "raids/way_in.html", context)


@leads_into_match()
@require_POST
@asks_again_on(_way_in)
def join(request: WebRequest, code: str) -> HttpResponse:
    match_id = bus.ask(FindRaid(code)).match_id
    admit_by_name(request)
    return redirect("match", match_id)
