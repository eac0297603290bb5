"""The pages that anyone may look at: the list, a tournament, and its projector view."""

from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from fliperama import bus
from fliperama.contracts.accounts import Role
from fliperama.contracts.tournaments import (
    TOURNAMENTS_TOPIC,
    EntrantStatus,
    EntryMode,
    ListTournaments,
    SeriesInfo,
    SeriesStatus,
    TournamentPhase,
    tournament_topic,
)
from fliperama.frontend import topic_tickets
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.fields import number_in
from fliperama.web.names import PlayerNames
from fliperama.web.sharing import link_context
from fliperama.web.tournaments import board, bracket, labels
from fliperama.web.tournaments.display_names import TournamentLabels, look_up

MAX_NAMES_ASKED = 30
"""Browsers cut a long question short. The page itself names everybody."""
SHELVES = {
    "current": frozenset({TournamentPhase.OPEN, TournamentPhase.RUNNING, TournamentPhase.PAUSED}),
    "past": frozenset({TournamentPhase.FINISHED, TournamentPhase.CANCELLED}),
}


@require_safe
def listing(request: WebRequest) -> HttpResponse:
    actor, shelf = request.actor, request.GET.get("show", "")
    mine = actor.player_id if actor and shelf == "mine" else None
    phases = SHELVES.get(shelf, frozenset(TournamentPhase))
    page = bus.ask(ListTournaments(phases, number_in(request, "page") or 1, mine))
    names = PlayerNames(row.gm_id for row in page.listings)
    context = {
        "page": page,
        "shelf": shelf if mine or shelf in SHELVES else "",
        "rows": [
            (row, labels.outline(row.plan), _(labels.PHASES[row.phase]), names.of(row.gm_id))
            for row in page.listings
        ],
        "is_gm": actor is not None and actor.role >= Role.GM,
        "live_ticket": topic_tickets.ticket_for(TOURNAMENTS_TOPIC),
    }
    return render(request, _whole_or_live(request, "list"), context)


@require_safe
def tournament(request: WebRequest, code: str) -> HttpResponse:
    roster = look_up(request, code)
    context = page_context(roster) | _viewer_context(request, roster)
    context["board"] = board.drawn(roster, "tournaments/_board.html", number_in(request, "round"))
    if not request.htmx:
        context |= link_context(request, reverse("tournament", args=[roster.code]))
    return render(request, _whole_or_live(request, "tournament"), context)


@require_http_methods(["GET", "HEAD", "POST"])
def projector(request: WebRequest, code: str) -> HttpResponse:
    roster = look_up(request, code)
    if request.method == "POST":  # Only a guest or a player can watch a match.
        admit(request)
        return redirect("tournament_projector", roster.code)
    live = [s for s in roster.info.series if s.progress is SeriesStatus.LIVE and s.match_id]
    context = page_context(roster) | {
        "board": board.drawn(roster, "tournaments/_projector_board.html"),
        # Late rounds matter most.
        "matches": " ".join(str(s.match_id) for s in sorted(live, key=lambda s: -s.round)),
    }
    if roster.phase is TournamentPhase.OPEN and roster.plan.entry is not EntryMode.PARTY:
        context |= link_context(request, reverse("tournament", args=[roster.code]))
    return render(request, _whole_or_live(request, "projector"), context)


def page_context(roster: TournamentLabels) -> dict[str, object]:
    return {
        "t": roster,
        "outline": labels.outline(roster.plan),
        "terms": labels.terms(roster.plan),
        "phase": _(labels.PHASES[roster.phase]),
        "gm": roster.player(roster.info.listing.gm_id),
        "is_party": roster.plan.entry is EntryMode.PARTY,
        "is_over": roster.phase in SHELVES["past"],
        "live_ticket": topic_tickets.ticket_for(tournament_topic(roster.code)),
        "chat_room": roster.code,
    }


def _whole_or_live(request: WebRequest, page: str) -> str:
    return f"tournaments/_{page}.html" if request.htmx else f"tournaments/{page}.html"


def _viewer_context(request: WebRequest, roster: TournamentLabels) -> dict[str, object]:
    info, plan = roster.info, roster.plan
    own = next((e for e in info.entrants if e.id == info.own_entrant_id), None)
    standing = next((s for s in info.standings if s.entrant_id == info.own_entrant_id), None)
    is_entered = own is not None and own.status in (EntrantStatus.JOINED, EntrantStatus.CHECKED_IN)
    is_invited = own is not None and own.status is EntrantStatus.INVITED
    is_player = request.actor is None or request.actor.role >= Role.PLAYER
    is_welcome = is_player and not info.is_removed and (plan.entry is EntryMode.OPEN or is_invited)
    call = next((series for series in info.series if _is_own_call(roster, series)), None)
    return {
        "own": own,
        "standing": standing,
        "is_entered": is_entered,
        "is_invited": is_invited,
        "is_full": info.listing.entrant_count >= plan.size,
        "may_join": roster.phase is TournamentPhase.OPEN and is_welcome and not is_entered,
        "call": call and _call_context(roster, call),
        **(
            _start_context(roster)
            if info.may_manage and roster.phase is TournamentPhase.OPEN
            else {}
        ),
    }


def _start_context(roster: TournamentLabels) -> dict[str, object]:
    """Whom a start would leave out, and what its button asks."""
    missing = roster.names_with(EntrantStatus.JOINED) if roster.plan.needs_check_in else []
    question = _("Start now? After this nobody can enter, and the settings are fixed.")
    if missing:
        warning = _("Not checked in, and so left out as absent (%(count)d): %(names)s.")
        names = ", ".join(missing[:MAX_NAMES_ASKED] + ["…"] * (len(missing) > MAX_NAMES_ASKED))
        question = warning % {"count": len(missing), "names": names} + f"\n\n{question}"
    return {"not_checked_in": missing, "start_question": question}


def _is_own_call(roster: TournamentLabels, series: SeriesInfo) -> bool:
    if series.progress not in board.UNDER_WAY or roster.phase is TournamentPhase.CANCELLED:
        return False
    ids = [side.entrant_id for side in series.sides if side.entrant_id is not None]
    if roster.plan.entry is EntryMode.PARTY:
        return roster.info.may_manage and any(roster.entrant(i).nickname for i in ids)
    return roster.info.own_entrant_id in ids


def _call_context(roster: TournamentLabels, series: SeriesInfo) -> dict[str, object]:
    own = [side for side in series.sides if side.entrant_id == roster.info.own_entrant_id]
    left = series.deadline - timezone.now() if series.deadline else None
    card = bracket.card(roster, series)
    return {
        "card": card,
        "is_live": series.progress is SeriesStatus.LIVE,
        "is_ready": any(side.is_ready for side in own),
        "is_starting": all(side.is_ready for side in series.sides),
        "match_url": reverse("match", args=[card.match_id]) if card.match_id else "",
        "turn": "" if series.turn is None else card.lines[series.turn].name,
        "score_to_beat": series.score_to_beat,
        "follows_a_draw": any(bout.scores and bout.winner is None for bout in series.bouts[-1:]),
        # Not the deadline itself, since the viewer's clock may be wrong.
        "left_ms": "" if left is None else str(max(0, left // timedelta(milliseconds=1))),
    }
