"""A finished match's replay, as a page that plays it and as a file."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import FindReplay, GetMatchReport
from fliperama.contracts.timelines import timeline_for
from fliperama.frontend.visitors import WebRequest
from fliperama.web.matches import screen_context
from fliperama.web.material import require_material_access
from fliperama.web.names import PlayerNames, rule_of
from fliperama.web.raids.results import seat_names
from fliperama.web.sharing import link_context

VERSUS = " \N{MULTIPLICATION SIGN} "
SPEEDS = ("0.25", "0.5", "1", "2", "4")


@require_safe
def watch(request: WebRequest, match_id: UUID) -> HttpResponse:
    match = bus.ask(GetMatchReport(match_id)).match
    if match.outcome is None or match.outcome.replay_hash is None:
        raise Refusal(Reason.NO_SUCH_MATCH)
    require_material_access(request.actor, match)
    fixture, game = match.lineup, find_game(match.fixture.game)
    if fixture.raid:
        names, module = seat_names(fixture), "raid/screen.js"
        context: dict[str, object] = {"game": game, "fixture": fixture, "title": _("Raid")}
        context["parts"] = {
            "hud": f"{game.id}/raid/screen.html",
            "menu": f"{game.id}/raid/menu.html",
        }
    else:
        names = PlayerNames(fixture.occupants, rule_of(fixture.tournament)).of_fixture(fixture)
        module, context = (
            "game.js",
            screen_context(fixture, names) | {"title": VERSUS.join(names)},
        )
        context["has_timelines"] = len(names) > 1 and timeline_for(game.timing).seats_play_apart
    context["speeds"], context["is_screen"] = SPEEDS, bool(fixture.raid)
    context["config"] = {
        "module": static(f"games/{game.id}/{module}"),
        "replayUrl": reverse("replay", args=[match_id]),
        "names": names,
    }
    return render(request, "web/replay.html", context | link_context(request, request.path))


def replay_file(actor: Actor | None, match_id: UUID) -> bytes:
    """A replay contains its material, so it is as private as that is."""
    require_material_access(actor, bus.ask(GetMatchReport(match_id)).match)
    try:
        return blobs.get(bus.ask(FindReplay(actor, match_id)))
    except FileNotFoundError:
        raise Refusal(Reason.NO_SUCH_MATCH) from None
