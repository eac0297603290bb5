"""What staff can do to one player. Tapping a name opens it in a dialog, and it is a page too."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from fliperama import bus
from fliperama.contracts import moderation
from fliperama.contracts.accounts import MAX_NAME_LENGTH, Actor
from fliperama.contracts.messages import Reason, Refusal, Request
from fliperama.contracts.tournaments.controls import RemovePlayer
from fliperama.contracts.tournaments.queries import GetTournamentBoard
from fliperama.contracts.tournaments.state import OVER, EntrantStatus, TournamentBoard
from fliperama.frontend.errors import explain
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.fields import number_in

SILENCES_MINUTES = (5, 60, 24 * 60)
TEAM_SEPARATOR = " & "


@require_safe
def find(request: WebRequest) -> HttpResponse:
    """By an entrant's id in the tournament `event`, or else by a name as a page shows it."""
    actor, board = staff_of(request), _board(request)
    entrants = {who.id: who.player_id for who in board.info.entrants} if board else {}
    if player_id := entrants.get(number_in(request, "entrant")):
        return redirect(_address(player_id, board))
    typed = request.GET.get("name", "").replace("\0", "").strip()[: 4 * MAX_NAME_LENGTH]
    names = dict.fromkeys([typed, *typed.split(TEAM_SEPARATOR)[:4]])
    found = [who for name in names for who in bus.ask(moderation.ListOwnPeople(actor, name))]
    # A name with no number is the only one like it in the tournament, but not in the arcade.
    found = [who for who in found if who.id in entrants.values()] or found
    if len(found) == 1:
        return redirect(_address(found[0].id, board))
    return _show(request, {"name": typed, "found": [(w, _address(w.id, board)) for w in found]})


@require_http_methods(["GET", "HEAD", "POST"])
def moderate(request: WebRequest, player_id: UUID) -> HttpResponse:
    actor, problem, is_post = staff_of(request), "", request.method == "POST"
    try:
        if is_post:
            bus.ask(_posted_action(request, actor, player_id))
    except Refusal as refusal:
        problem = explain(refusal)[1]
    board = _board(request)
    if is_post and not problem and not request.htmx:
        return redirect(_address(player_id, board))
    try:
        player = bus.ask(moderation.GetPlayerStatus(actor, player_id))
    except Refusal as refusal:
        if not request.htmx:
            raise
        return _show(request, {"problem": explain(refusal)[1]})
    context = {
        "player": player,
        "address": _address(player_id, board),
        "problem": problem,
        "is_done": is_post and not problem,
        "typed": request.POST.get("name", player.name) if problem else player.name,
        "max_name_length": MAX_NAME_LENGTH,
        "may_remove": board and _is_removable(actor, board, player_id),
    }
    return _show(request, context, status=400 if problem else 200)


def _posted_action(request: WebRequest, actor: Actor, player_id: UUID) -> Request[None]:
    name = request.POST.get("name", "")
    actions: dict[str, Request[None]] = {
        "rename": moderation.RenamePlayer(actor, player_id, name),
        "make-up-name": moderation.RenamePlayer(actor, player_id, ""),
        "release": moderation.ReleaseName(actor, player_id),
        "approve": moderation.ApproveNames(actor, {player_id: request.POST.get("seen", "")}),
        "remove": RemovePlayer(actor, request.GET.get("event", ""), player_id),
        "ban": moderation.SetBan(actor, player_id, True),
        "lift-ban": moderation.SetBan(actor, player_id, False),
    }
    for minutes in (0, *SILENCES_MINUTES):
        actions[f"silence-{minutes}"] = moderation.SilencePlayer(actor, player_id, minutes)
    if (action := actions.get(request.POST.get("action", ""))) is None:
        raise Refusal(Reason.BAD_OPTIONS)
    return action


def _board(request: WebRequest) -> TournamentBoard | None:
    """The tournament on whose page the name was, if any. A room's code finds none."""
    with suppress(Refusal):
        if code := request.GET.get("event"):
            return bus.ask(GetTournamentBoard(code))
    return None


def _is_removable(actor: Actor, board: TournamentBoard, player_id: UUID) -> bool:
    summary, entrants = board.info.summary, board.info.entrants
    barred = [who.player_id for who in entrants if who.status is EntrantStatus.DISQUALIFIED]
    is_in = player_id not in (*barred, *board.removed_ids, actor.player_id)
    return is_in and summary.is_managed_by(actor) and summary.phase not in OVER


def _address(player_id: UUID, board: TournamentBoard | None) -> str:
    query = {"event": board.info.summary.code} if board else None
    return reverse("moderate", args=[player_id], query=query)


def _show(request: WebRequest, context: dict[str, object], status: int = 200) -> HttpResponse:
    template = "moderation/_player.html" if request.htmx else "moderation/player.html"
    return render(request, template, context, status=status)
