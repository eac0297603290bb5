"""A match's page: the game while it runs, and the result once it is over."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import FindRoomOfMatch
from fliperama.contracts.matches import (
    AbsenceRule,
    Fixture,
    GetMatch,
    IssueTicket,
    MatchKind,
    play_of,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import GetMatchReport
from fliperama.contracts.timelines import timeline_for
from fliperama.frontend.origins import shared_origin
from fliperama.frontend.priority import leads_into_match
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.runtime.cheering import may_cheer
from fliperama.web.game_templates import MATCH_PARTS, game_template
from fliperama.web.home import progress_of
from fliperama.web.htmx_redirect import redirect_page
from fliperama.web.live.embedding import PageParts
from fliperama.web.material import has_material_access, is_unavailable, with_material_hidden
from fliperama.web.names import PlayerNames, in_teams, rule_of
from fliperama.web.raids.pages import raid_page
from fliperama.web.rematch import Rematch
from fliperama.web.results import everyone_in, summarise


def _is_playing(request: HttpRequest) -> bool:
    """False for spectators, who say so in the address, and for the fetch of a result."""
    return not ({"watching", "projector"} & request.GET.keys() or "HX-Request" in request.headers)


@leads_into_match(when=_is_playing)
@require_safe
def match(request: WebRequest, match_id: UUID) -> HttpResponse:
    actor, is_projected = request.actor, "projector" in request.GET
    is_framed = "framed" in request.GET  # A tournament's page, or a night's, is around it.
    try:
        info = bus.ask(GetMatch(actor, match_id))
    except Refusal as refusal:
        if refusal.reason is Reason.NO_SUCH_MATCH and _has_public_report(match_id):
            return redirect_page(request, reverse("match_report", args=[match_id]))
        raise
    if info.fixture.raid:
        return raid_page(request, info, info.fixture.raid)
    if actor is None:  # Only a tournament's match is open to a stranger, and its page lets them in.
        if info.outcome and info.outcome.result:
            return redirect("match_report", match_id)
        return redirect(f"/t/{info.fixture.tournament}/")
    if info.outcome and not has_material_access(actor, info):  # They came to the room afterwards.
        info = with_material_hidden(info)
    names = PlayerNames(everyone_in(info), rule_of(info.fixture.tournament))
    if info.outcome is None:
        context = _play_context(actor, info.lineup, names, is_projected)
        return render(request, "web/match.html", context | {"is_framed": is_framed})
    room = None if info.fixture.tournament else bus.ask(FindRoomOfMatch(actor, match_id))
    # A page that saw the match end follows the room to its next one. An old link stays put.
    if room and (room.match_id == match_id or request.htmx):
        context = {"rematch": PageParts(actor).embed(Rematch(room.code, match_id))}
        context["chat_room"] = room.code if room.kind is MatchKind.ONLINE else ""
    else:
        context = {"later_room": room}
    context["summary"] = summarise(info, info.outcome, names, actor.player_id)
    context |= _fixture_context(info.fixture)
    context["has_lost_material"] = _has_lost_material(actor, info.fixture)
    if result := info.outcome.result:
        seats = info.lineup.seats_of(actor.player_id) or (0,)
        game, context["seat"] = find_game(info.fixture.game), seats[0]
        context["is_own_play"] = bool(info.lineup.seats_of(actor.player_id))
        context["replay_link"] = shared_origin(request) + reverse("watch_replay", args=[match_id])
        play = play_of(info.fixture, result, seats[0])
        progress, context["outage"] = progress_of(None if info.fixture.nicknames else actor)
        context["report"] = game.career.report(progress.get(game.id, {}), play)
    page = "web/framed_result.html" if is_framed else "web/result.html"
    context["is_framed"] = is_framed
    return render(request, "web/_result.html" if request.htmx else page, context)


@require_POST
def watch(request: WebRequest, match_id: UUID) -> HttpResponse:
    """A socket needs a login, so a stranger becomes a guest."""
    bus.ask(GetMatch(request.actor, match_id))
    admit(request)
    return redirect(reverse("match", args=[match_id]) + "?watching")


@leads_into_match(when=_is_playing)
@require_safe
def ticket(request: WebRequest, match_id: UUID) -> HttpResponse:
    """With the line-up, since a substitute may have changed it."""
    actor, only_watches = player_of(request), "projector" in request.GET
    lineup = bus.ask(GetMatch(actor, match_id)).lineup
    names = PlayerNames(lineup.occupants, rule_of(lineup.event)).of_fixture(lineup)
    signed = bus.ask(IssueTicket(actor, match_id, only_watches, "leaving" in request.GET))
    seats = () if only_watches else lineup.seats_of(actor.player_id)
    return JsonResponse({"ticket": signed, "seats": seats, "names": names})


def player_of(request: WebRequest) -> Actor:
    """A stranger has played no match."""
    if request.actor is None:
        raise Refusal(Reason.NO_SUCH_MATCH)
    return request.actor


def _first_ticket(actor: Actor, match_id: UUID, only_watches: bool) -> str:
    """If it is refused, the page asks for one, and then shows why."""
    try:
        return bus.ask(IssueTicket(actor, match_id, only_watches))
    except Refusal:
        return ""


def _has_public_report(match_id: UUID) -> bool:
    """For a spectator who has left the room since, or whose room has closed."""
    try:
        match = bus.ask(GetMatchReport(match_id)).match
    except Refusal:
        return False
    return match.fixture.is_public and bool(match.outcome and match.outcome.result)


def _has_lost_material(actor: Actor, fixture: Fixture) -> bool:
    material = fixture.material
    return (
        material is not None and fixture.kind is MatchKind.SOLO and is_unavailable(actor, material)
    )


def _fixture_context(fixture: Fixture) -> dict[str, object]:
    game = find_game(fixture.game)
    parts = {part: game_template(game, part) for part in MATCH_PARTS}
    return {"game": game, "fixture": fixture, "parts": parts}


def screen_context(fixture: Fixture, seat_names: list[str]) -> dict[str, object]:
    """What a game's own templates may use."""
    mode = find_game(fixture.game).mode(fixture.mode)
    teams = in_teams(mode, list(enumerate(seat_names)))
    briefing = find_game(fixture.game).career.briefing(fixture.mode, fixture.options)
    return {
        **_fixture_context(fixture),
        "briefing": briefing,
        "names": seat_names,
        "teams": teams,
        "own_seats": (),
    }


def _play_context(
    actor: Actor, fixture: Fixture, names: PlayerNames, is_projected: bool
) -> dict[str, object]:
    game = find_game(fixture.game)
    seat_names = names.of_fixture(fixture)
    seats = () if is_projected else fixture.seats_of(actor.player_id)
    query = "?projector" if is_projected else "" if seats else "?watching"
    takes_substitutes = fixture.absence_rule is AbsenceRule.SUBSTITUTE
    return {
        **screen_context(fixture, seat_names),
        "own_seats": seats,
        "may_volunteer": not seats and takes_substitutes and actor.role >= Role.PLAYER,
        "is_projected": is_projected,
        "hears_cheers": game.has_cheers and fixture.kind is MatchKind.ONLINE,
        "may_cheer": not (seats or is_projected) and may_cheer(fixture),
        "may_retry": fixture.kind is MatchKind.SOLO and not fixture.tournament,
        "chat_room": fixture.tournament
        or (fixture.room_code if fixture.kind is MatchKind.ONLINE else ""),
        "config": {
            "module": static(f"games/{game.id}/game.js"),
            "socketPath": f"/play/{fixture.match_id}",
            "ticketUrl": reverse("ticket", args=[fixture.match_id]) + query,
            # With it, the page need not make another request before it can connect.
            "firstTicket": _first_ticket(actor, fixture.match_id, is_projected),
            "silenceMs": timeline_for(game.timing).silence_ms,
            "seats": seats,
            "names": seat_names,
            "solo": bool(seats) and fixture.kind is not MatchKind.ONLINE,
            "exitUrl": f"/t/{fixture.tournament}/" if fixture.tournament else "/",
        },
    }
