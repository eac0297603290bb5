"""A raid's match page: the phone's, the screen's or, once it is over, the result."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import msgspec
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Game
from fliperama.contracts.matches import Fixture, IssueTicket, MatchInfo, RaidTerms
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.raids import FindRaid, GetRaidSetup
from fliperama.frontend.visitors import WebRequest
from fliperama.web.live.embedding import PageParts
from fliperama.web.material import has_material_access, with_material_hidden
from fliperama.web.options import describe_options
from fliperama.web.raids import results
from fliperama.web.raids.fields import raid_fields, sources_on_offer
from fliperama.web.raids.parts import NextRound
from fliperama.web.results import figure_in_words
from fliperama.web.sharing import link_context


class LastFrames(msgspec.Struct):
    """A replay without its inputs, which are many."""

    setup: object
    frames: list[msgspec.Raw]


def raid_page(request: WebRequest, match: MatchInfo, terms: RaidTerms) -> HttpResponse:
    """Someone who may not play gets the screen."""
    actor, fixture, is_screen = request.actor, match.fixture, "projector" in request.GET
    if match.outcome:
        is_on_show = is_screen and (terms.night or _is_latest(fixture, terms))
        if is_on_show and match.outcome.replay_hash and has_material_access(actor, match):
            with suppress(FileNotFoundError):  # The replay is older than the arcade keeps them.
                ending = _ending(fixture, match.outcome.replay_hash)
                return _play_page(request, fixture, terms, ending)
        return _result_page(request, match, terms)
    if actor is None:
        return redirect(way_in_of(terms))
    try:
        ticket = bus.ask(IssueTicket(actor, fixture.match_id, only_watches=is_screen))
    except Refusal as refusal:
        if is_screen or refusal.reason not in (Reason.NOT_ENTERED, Reason.NOT_ALLOWED):
            raise
        return redirect(way_in_of(terms) if terms.night else f"{request.path}?projector")
    setup = msgspec.to_builtins(bus.ask(GetRaidSetup(fixture.match_id)))
    return _play_page(request, fixture, terms, setup | {"firstTicket": ticket})


def _ending(fixture: Fixture, replay_hash: str) -> dict[str, object]:
    """What a screen needs to show the podium again after a reload."""
    replay = msgspec.json.decode(blobs.get(replay_hash), type=LastFrames)
    ending = {"frame": msgspec.json.decode(replay.frames[-1]), "names": results.seat_names(fixture)}
    return {"setup": replay.setup, "ending": ending}


def _play_page(
    request: WebRequest, fixture: Fixture, terms: RaidTerms, config: dict[str, object]
) -> HttpResponse:
    is_screen = "projector" in request.GET
    game, part = find_game(fixture.game), "screen" if is_screen else "phone"
    context = _shared_context(request, fixture, terms) | {
        "own_part": f"{game.id}/raid/{part}.html",
        "config": {
            "module": static(f"games/{game.id}/raid/{part}.js"),
            "socketPath": f"/play/{fixture.match_id}",
            "ticketUrl": reverse("ticket", args=[fixture.match_id]) + "?projector" * is_screen,
            "isScreen": is_screen,
            "grades": game.require_raid().grades,
            "exitUrl": way_in_of(terms) if terms.night else "/",
            **config,
        },
    }
    if is_screen:
        context |= link_context(request, way_in_of(terms))
        context["host"] = urlsplit(str(context["link"])).netloc
    return render(request, "raids/raid.html", context)


def way_in_of(terms: RaidTerms) -> str:
    return f"/n/{terms.night}/" if terms.night else reverse("raid", args=[terms.code])


def _result_page(request: WebRequest, match: MatchInfo, terms: RaidTerms) -> HttpResponse:
    actor, may_replay = request.actor, has_material_access(request.actor, match)
    shown = (match if may_replay else with_material_hidden(match)).fixture
    raid, own = (
        find_game(shown.game).require_raid(),
        results.part_of(match, actor.player_id if actor else None),
    )
    context = _shared_context(request, match.fixture, terms, only_if_latest=True) | {
        "verdict": results.verdict_of(match),
        "choices": describe_options(raid.mode, shown.options, shown.material),
        "outcome": match.outcome,
        "may_replay": may_replay,
        "standings": results.standings(match),
        "own": own,
    }
    if own:
        context["grade"] = raid.grades[own.figures["grade"]]
        context["figures"] = [
            (_(f.label), figure_in_words(f, own.figures[f.id])) for f in raid.figures
        ]
    return render(request, "raids/result.html", context)


def _shared_context(
    request: WebRequest, fixture: Fixture, terms: RaidTerms, only_if_latest: bool = False
) -> dict[str, Any]:
    """A page of the latest round follows the raid to its next one. An old link stays put."""
    actor, game, is_screen = request.actor, find_game(fixture.game), "projector" in request.GET
    is_host = actor is not None and actor.player_id == terms.host_id
    context = {
        "game": game,
        "fixture": fixture,
        "join_code": terms.night or terms.code,
        "is_screen": is_screen,
        "is_framed": "framed" in request.GET or (is_screen and bool(terms.night)),
        "is_host": is_host and not (terms.night and is_screen),
    }
    if actor and terms.code and (not only_if_latest or _is_latest(fixture, terms)):
        part = NextRound(terms.code, fixture.match_id, is_screen)
        context["next_round"] = PageParts(actor).embed(part)
        if is_host and is_screen:
            context["fields"] = _next_fields(actor, game, fixture)
    return context


def _is_latest(fixture: Fixture, terms: RaidTerms) -> bool:
    with suppress(Refusal):  # The code is forgotten after a day.
        return bus.ask(FindRaid(terms.code)).match_id == fixture.match_id
    return False


def _next_fields(actor: Actor, game: Game[Any], fixture: Fixture) -> list[dict[str, object]]:
    sources = sources_on_offer(actor, [fixture.material] if fixture.material else [])
    return raid_fields(game, fixture.options | game.require_raid().later_options, sources)
