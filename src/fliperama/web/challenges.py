"""The page behind a link that challenges a friend to beat a solo play."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.career import day_of
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import GetMatchReport
from fliperama.frontend.visitors import WebRequest
from fliperama.web import durations
from fliperama.web.material import has_material_access, require_material_access
from fliperama.web.names import PlayerNames
from fliperama.web.results import everyone_in, summarise
from fliperama.web.sharing import link_context


@require_safe
def challenge(request: WebRequest, match_id: UUID) -> HttpResponse:
    match = bus.ask(GetMatchReport(match_id)).match
    fixture, outcome = match.fixture, match.outcome
    if fixture.kind is not MatchKind.SOLO or fixture.tournament or not (outcome and outcome.result):
        raise Refusal(Reason.NO_SUCH_MATCH)
    require_material_access(request.actor, match)
    game = find_game(fixture.game)
    days = [fixture.options[each.id] for each in game.mode(fixture.mode).options if each.is_day]
    context = {
        "has_closed": any(day != day_of(timezone.now()) for day in days),
        "game": game,
        "fixture": fixture,
        "summary": summarise(match, outcome, PlayerNames(everyone_in(match)), None),
        "duration": durations.clock(outcome.duration_ms),
        "is_private": not has_material_access(None, match),
        "is_own": bool(request.actor and fixture.seats_of(request.actor.player_id)),
    }
    return render(request, "web/challenge.html", context | link_context(request, request.path))
