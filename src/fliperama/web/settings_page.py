"""The page that gathers everything a visitor can set. It needs no login."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fliperama.contracts.catalogue import games
from fliperama.frontend.visitors import WebRequest
from fliperama.web.game_templates import has_own_template


@require_safe
def show(request: WebRequest) -> HttpResponse:
    """A game's settings are on its page, and the plain page has none."""
    with_settings = [game for game in games().values() if has_own_template(game, "hub")]
    return render(request, "web/settings.html", {"games": with_settings})
