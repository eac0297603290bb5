"""The home page, with what is on and a cabinet for each game, and each game's own page."""

from typing import Any

import msgspec
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.career import Progress, day_of
from fliperama.contracts.catalogue import find_game, games
from fliperama.contracts.game import Game
from fliperama.contracts.hosting import CheckHealth, HealthCheck, Verdict
from fliperama.contracts.matches import GetDemo
from fliperama.contracts.messages import Refusal
from fliperama.contracts.stats import GetProgress
from fliperama.frontend.outages import OUTAGE_MESSAGES
from fliperama.frontend.visitors import WebRequest
from fliperama.web.game_templates import game_template
from fliperama.web.home_parts import EventsOn, LiveNow
from fliperama.web.live.embedding import PageParts
from fliperama.web.options import option_fields

DEMO_CACHE_S = 600


@require_safe
def home(request: WebRequest) -> HttpResponse:
    progress, outage = progress_of(request.actor)
    parts = PageParts(request.actor)
    context = {
        "events": parts.embed(EventsOn()),
        "matches": parts.embed(LiveNow()),
        "cabinets": [_cabinet(game, progress) for game in games().values()],
        "outage": outage,
        "problems": _hosting_problems(request.actor),
    }
    return render(request, "web/home.html", context)


@require_safe
def hub(request: WebRequest, game_id: str) -> HttpResponse:
    progress, outage = progress_of(request.actor)
    game = find_game(game_id)
    cabinet = _cabinet(game, progress)
    cabinet["daily"] = game.career.daily(progress.get(game.id, {}), day_of(timezone.now()))
    if game.raid:
        cabinet["raid_fields"] = option_fields(game, game.raid.mode, {}, has_fixed_material=True)
    return render(request, "web/hub.html", {"cabinet": cabinet, "outage": outage})


@require_safe
@cache_control(private=True, max_age=DEMO_CACHE_S)
def demo(request: WebRequest, game_id: str) -> HttpResponse:
    replay = bus.ask(GetDemo(game_id))
    return HttpResponse(msgspec.json.encode(replay), content_type="application/json")


def progress_of(actor: Actor | None) -> tuple[dict[str, Progress], str]:
    """The player's progress, and a notice for the page if `stats` is down."""
    try:
        return bus.ask(GetProgress(actor.player_id)) if actor else {}, ""
    except Refusal:
        return {}, _(OUTAGE_MESSAGES["stats"])


def _hosting_problems(actor: Actor | None) -> list[HealthCheck]:
    """An admin who never opens the admin area still learns of these."""
    if actor is None or actor.role is not Role.ADMIN:
        return []
    try:
        checks = bus.ask(CheckHealth(actor, get_language(), ("backup", "certificate", "disk")))
    except Refusal:
        return []
    return [check for check in checks if check.verdict is Verdict.PROBLEM]


def _cabinet(game: Game[Any], progress: dict[str, Progress]) -> dict[str, object]:
    return {
        "game": game,
        "modes": [(mode, option_fields(game, mode, mode.suggestions)) for mode in game.modes],
        "overview": game.career.overview(progress.get(game.id, {})),
        "ways": game_template(game, "cabinet"),
        "hub": game_template(game, "hub"),
    }
