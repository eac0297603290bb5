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
from fliperama.contracts.tournaments.notifications import TOURNAMENTS_TOPIC, tournament_topic
from fliperama.contracts.tournaments.queries import ListTournaments
from fliperama.contracts.tournaments.settings import EntryMode
from fliperama.contracts.tournaments.state import (
    EntrantStatus,
    SeriesInfo,
    SeriesStatus,
    TournamentPhase,
)
from fliperama.frontend import topic_tickets
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.fields import number_in
from fliperama.web.names import PlayerNames
from fliperama.web.sharing import link_context
from fliperama.web.tournaments import board, bracket, labels
from fliperama.web.tournaments.display import TournamentDisplay, look_up

MAX_DIALOG_NAMES = 30
"""Browsers cut off a long confirmation dialog. The page itself names everybody."""
PHASES_BY_TAB = {
    "current": frozenset({TournamentPhase.OPEN, TournamentPhase.RUNNING, TournamentPhase.PAUSED}),
    "past": frozenset({TournamentPhase.FINISHED, TournamentPhase.CANCELLED}),
}


@require_safe
def list_page(request: WebRequest) -> HttpResponse:
    actor, tab = request.actor, request.GET.get("show", "")
    mine = actor.player_id if actor and tab == "mine" else None
    phases = PHASES_BY_TAB.get(tab, frozenset(TournamentPhase))
    page = bus.ask(ListTournaments(phases, number_in(request, "page") or 1, mine))
    names = PlayerNames(row.gm_id for row in page.summaries)
    context = {
        "page": page,
        "tab": tab if mine or tab in PHASES_BY_TAB else "",
        "rows": [
            (row, labels.outline(row.settings), _(labels.PHASES[row.phase]), names.of(row.gm_id))
            for row in page.summaries
        ],
        "is_gm": actor is not None and actor.role >= Role.GM,
        "live_ticket": topic_tickets.ticket_for(TOURNAMENTS_TOPIC),
    }
    return render(request, _page_or_fragment(request, "list"), context)


@require_safe
def tournament(request: WebRequest, code: str) -> HttpResponse:
    display = look_up(request, code)
    context = page_context(display) | _viewer_context(request, display)
    round_number = number_in(request, "round")
    context["board"] = board.render_shared(display, "tournaments/_board.html", round_number)
    if not request.htmx:
        context |= link_context(request, reverse("tournament", args=[display.code]))
    return render(request, _page_or_fragment(request, "tournament"), context)


@require_http_methods(["GET", "HEAD", "POST"])
def projector(request: WebRequest, code: str) -> HttpResponse:
    display = look_up(request, code)
    if request.method == "POST":  # Only a guest or a player can watch a match.
        admit(request)
        return redirect("tournament_projector", display.code)
    live = [s for s in display.info.series if s.progress is SeriesStatus.LIVE and s.match_id]
    context = page_context(display) | {
        "board": board.render_shared(display, "tournaments/_projector_board.html"),
        # Late rounds matter most.
        "matches": " ".join(str(s.match_id) for s in sorted(live, key=lambda s: -s.round)),
    }
    if display.phase is TournamentPhase.OPEN and not display.settings.is_party:
        context |= link_context(request, reverse("tournament", args=[display.code]))
    return render(request, _page_or_fragment(request, "projector"), context)


def page_context(display: TournamentDisplay) -> dict[str, object]:
    return {
        "t": display,
        "outline": labels.outline(display.settings),
        "terms": labels.terms(display.settings),
        "phase": _(labels.PHASES[display.phase]),
        "gm": display.player(display.info.summary.gm_id),
        "is_party": display.settings.is_party,
        "is_over": display.phase in PHASES_BY_TAB["past"],
        "live_ticket": topic_tickets.ticket_for(tournament_topic(display.code)),
        "chat_room": display.code,
    }


def _page_or_fragment(request: WebRequest, page: str) -> str:
    return f"tournaments/_{page}.html" if request.htmx else f"tournaments/{page}.html"


def _viewer_context(request: WebRequest, display: TournamentDisplay) -> dict[str, object]:
    info, settings = display.info, display.settings
    own = next((e for e in info.entrants if e.id == info.own_entrant_id), None)
    is_open = display.phase is TournamentPhase.OPEN
    is_entered = own is not None and own.status in (EntrantStatus.JOINED, EntrantStatus.CHECKED_IN)
    is_invited = own is not None and own.status is EntrantStatus.INVITED
    is_player = request.actor is None or request.actor.role >= Role.PLAYER
    is_admitted = not info.is_removed and (settings.entry is EntryMode.OPEN or is_invited)
    call = next((series for series in info.series if _is_own_call(display, series)), None)
    return {
        "own": own,
        "standing": own and display.standings.get(own.id),
        "is_entered": is_entered,
        "is_invited": is_invited,
        "is_full": info.summary.entrant_count >= settings.size,
        "may_join": is_open and is_player and is_admitted and not is_entered,
        "call": call and _call_context(display, call),
        **(_start_context(display) if is_open and info.may_manage else {}),
    }


def _start_context(display: TournamentDisplay) -> dict[str, object]:
    """Return whom starting now would leave out, and the start button's confirmation text."""
    missing = display.names_with(EntrantStatus.JOINED) if display.settings.needs_check_in else []
    question = _("Start now? After this nobody can enter, and the settings are fixed.")
    if missing:
        warning = _("Not checked in, and so left out as absent (%(count)d): %(names)s.")
        names = ", ".join(missing[:MAX_DIALOG_NAMES] + ["…"] * (len(missing) > MAX_DIALOG_NAMES))
        question = warning % {"count": len(missing), "names": names} + f"\n\n{question}"
    return {"not_checked_in": missing, "start_question": question}


def _is_own_call(display: TournamentDisplay, series: SeriesInfo) -> bool:
    if series.progress not in board.UNDER_WAY or display.phase is TournamentPhase.CANCELLED:
        return False
    ids = series.entrant_ids
    if display.settings.is_party:
        return display.info.may_manage and any(display.entrant(i).nickname for i in ids)
    return display.info.own_entrant_id in ids


def _call_context(display: TournamentDisplay, series: SeriesInfo) -> dict[str, object]:
    own = [side for side in series.sides if side.entrant_id == display.info.own_entrant_id]
    left = series.deadline - timezone.now() if series.deadline else None
    card = bracket.card(display, series)
    return {
        "card": card,
        "is_live": series.progress is SeriesStatus.LIVE,
        "is_ready": any(side.is_ready for side in own),
        "is_starting": all(side.is_ready for side in series.sides),
        "match_url": reverse("match", args=[card.match_id]) if card.match_id else "",
        "turn": "" if series.turn is None else card.rows[series.turn].name,
        "score_to_beat": series.score_to_beat,
        "follows_a_draw": any(last.scores and last.winner is None for last in series.matches[-1:]),
        # The page gets the time left and not the deadline, since the viewer's clock may be wrong.
        "left_ms": "" if left is None else str(max(0, left // timedelta(milliseconds=1))),
    }
