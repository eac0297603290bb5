"""A room's page, and all that can be done there."""

from uuid import UUID

import msgspec
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.accounts import FindPlayer
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.codes import normalise
from fliperama.contracts.lobby import (
    AskRematch,
    ChangeOptions,
    EnterRoom,
    GetRoom,
    JoinRoom,
    LeaveRoom,
    OpenRoom,
    RemoveMember,
    RoomInfo,
    RoomStage,
    RuleChanges,
    SeatBot,
    SetQueued,
    StartMatch,
)
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.raids import RAID_CODE_LENGTH, FindRaid
from fliperama.contracts.social import AnswerInvitation, Invite
from fliperama.contracts.tournaments.nights import NIGHT_CODE_LENGTH, GetNight
from fliperama.contracts.tournaments.queries import GetTournamentBoard
from fliperama.contracts.tournaments.state import CODE_LENGTH
from fliperama.frontend.priority import leads_into_match
from fliperama.frontend.visitors import WebRequest, admit, admit_by_name
from fliperama.web.htmx_redirect import redirect_page
from fliperama.web.live.embedding import PageParts
from fliperama.web.name_prompt import asks_again_on, name_prompt
from fliperama.web.options import posted_options
from fliperama.web.room_parts import OneRoom, RoomPanel, RoomPeople
from fliperama.web.sharing import link_context


@require_POST
def open_room(request: WebRequest, game_id: str) -> HttpResponse:
    game = find_game(game_id)
    kind, _, detail = request.POST.get("play", "").partition(":")
    if kind not in list(MatchKind):
        raise Refusal(Reason.BAD_OPTIONS)
    mode = game.mode(request.POST.get("mode", game.modes[0].id))
    options, is_public = posted_options(mode, request.POST), detail == "public"
    opening = OpenRoom(
        admit(request), game.id, mode.id, options, MatchKind(kind), detail, is_public
    )
    return redirect("room", bus.ask(opening).code)


@require_safe
def find(request: WebRequest) -> HttpResponse:
    """Takes the code of a night, a raid, a room or a tournament, or a whole link to one."""
    code = normalise(request.GET.get("code", "").strip().rstrip("/").rpartition("/")[2])
    if len(code) == NIGHT_CODE_LENGTH:
        return redirect("night", bus.ask(GetNight(code)).summary.code)
    if len(code) == RAID_CODE_LENGTH:
        bus.ask(FindRaid(code))
        return redirect("raid", code)
    if len(code) == CODE_LENGTH:
        return redirect("tournament", bus.ask(GetTournamentBoard(code)).info.summary.code)
    return redirect("room", bus.ask(GetRoom(code)).code)


@require_safe
def room(request: WebRequest, code: str) -> HttpResponse:
    return _room_page(request, code)


def _room_page(request: WebRequest, code: str, name_problem: str = "") -> HttpResponse:
    """Players are led to their match, and spectators to any that starts while they look on."""
    parts = PageParts(request.actor)
    place = parts.read(OneRoom(code)).value.place_of(request.actor)
    info = place.table.value[0]
    under_way = info.match_id if info.stage is RoomStage.PLAYING else None
    if under_way and place.seat is not None:
        return redirect("match", under_way)
    is_online = info.kind is MatchKind.ONLINE
    context = {
        "room": info,
        "game": find_game(info.game),
        "panel": parts.embed(RoomPanel(info.code, under_way, bool(request.ban))),
        "people": parts.embed(RoomPeople(info.code)),
        "prompt": name_prompt(request, name_problem) if is_online and not place.is_member else None,
    }
    if is_online and place.is_member:
        context |= {
            "chat_room": info.code,
            **link_context(request, reverse("room", args=[info.code])),
        }
    return render(request, "web/room.html", context)


@require_POST
@asks_again_on(_room_page)
def enter(request: WebRequest, code: str) -> HttpResponse:
    """Take a seat if there is one, and otherwise come in to watch."""
    actor = admit_by_name(request)
    try:
        return _reopen(request, bus.ask(JoinRoom(actor, code)))
    except Refusal as refusal:
        if refusal.reason not in (Reason.ROOM_FULL, Reason.ROOM_BUSY):
            raise
    return _watch(request, bus.ask(EnterRoom(actor, code)))


@require_POST
def join(request: WebRequest, code: str, seat: int | None = None) -> HttpResponse:
    return _reopen(request, bus.ask(JoinRoom(admit_by_name(request), code, seat)))


@require_POST
def watch(request: WebRequest, code: str) -> HttpResponse:
    return _watch(request, bus.ask(EnterRoom(admit_by_name(request), code)))


def _watch(request: WebRequest, room: RoomInfo) -> HttpResponse:
    if room.stage is RoomStage.PLAYING:
        return redirect_page(request, reverse("match", args=[room.match_id]) + "?watching")
    return _reopen(request, room)


@require_POST
def queue(request: WebRequest, code: str) -> HttpResponse:
    return _reopen(
        request, bus.ask(SetQueued(admit_by_name(request), code, "stop" not in request.POST))
    )


@require_POST
def leave(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(LeaveRoom(admit(request), code))
    return redirect("home")


@require_POST
def remove(request: WebRequest, code: str, player_id: UUID) -> HttpResponse:
    bus.ask(RemoveMember(admit(request), code, player_id))
    return HttpResponse(status=204)


@require_POST
def seat_bot(request: WebRequest, code: str, seat: int) -> HttpResponse:
    bus.ask(SeatBot(admit(request), code, seat, request.POST.get("level") or None))
    return HttpResponse(status=204)


@require_POST
def invite(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(Invite(admit(request), code, bus.ask(FindPlayer(request.POST.get("name", "")))))
    return HttpResponse(status=204)


@require_POST
def answer(request: WebRequest, invitation_id: UUID, accepts: bool) -> HttpResponse:
    code = bus.ask(AnswerInvitation(admit(request), invitation_id, accepts))
    if accepts:
        return redirect_page(request, reverse("room", args=[code]))
    return HttpResponse(status=204)  # Wherever the player is, they stay there.


@require_POST
def change_options(request: WebRequest, code: str) -> HttpResponse:
    room = bus.ask(GetRoom(code))
    options = posted_options(find_game(room.game).mode(room.mode), request.POST)
    try:
        rules = msgspec.convert(request.POST.dict(), RuleChanges, strict=False)
    except msgspec.ValidationError:
        raise Refusal(Reason.BAD_OPTIONS) from None
    bus.ask(ChangeOptions(admit(request), code, options, rules))
    return HttpResponse(status=204)


@leads_into_match()
@require_POST
def start(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(StartMatch(admit(request), code))
    return HttpResponse(status=204)


@leads_into_match()
@require_POST
def rematch(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(AskRematch(admit(request), code))
    return HttpResponse(status=204)


def _reopen(request: WebRequest, room: RoomInfo) -> HttpResponse:
    """The whole page, since the visitor may just have become a guest and a member."""
    return redirect_page(request, reverse("room", args=[room.code]))
