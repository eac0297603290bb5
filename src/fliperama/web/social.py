"""Finding people to play with: friends, who is online, and quick match."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from fliperama import bus
from fliperama.contracts.accounts import FindPlayer, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.social import (
    Befriend,
    SeekOpponent,
    StopSeeking,
    Unfriend,
)
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.friend_list import Friends, OthersOnline
from fliperama.web.htmx_redirect import redirect_page
from fliperama.web.live.embedding import PageParts


@require_safe
def friends(request: WebRequest) -> HttpResponse:
    parts = PageParts(request.actor)
    context = {"known": parts.embed(Friends()), "others": parts.embed(OthersOnline())}
    return render(request, "web/friends.html", context)


@require_POST
def befriend(request: WebRequest) -> HttpResponse:
    bus.ask(Befriend(admit(request), bus.ask(FindPlayer(request.POST.get("name", "")))))
    return redirect_page(request, reverse("friends"))


@require_POST
def unfriend(request: WebRequest, player_id: UUID) -> HttpResponse:
    bus.ask(Unfriend(admit(request), player_id))
    return redirect_page(request, reverse("friends"))


@require_http_methods(["GET", "POST"])
def quick_match(request: WebRequest, game_id: str) -> HttpResponse:
    """The page does the seeking, so the search ends when the page is closed."""
    game = find_game(game_id)
    if request.method == "POST":
        admit(request).require(Role.PLAYER)
        return redirect("quick_match", game.id)
    return render(request, "web/quick.html", {"game": game})


@require_POST
def seek(request: WebRequest, game_id: str) -> HttpResponse:
    search = bus.ask(SeekOpponent(admit(request), game_id))
    if search.room_code:
        return redirect_page(request, reverse("room", args=[search.room_code]))
    if search.offers_ai and "offered" not in request.POST:
        return render(request, "web/_ai_offer.html", {"game": find_game(game_id)})
    return HttpResponse(status=204)


@require_POST
def stop_seeking(request: WebRequest) -> HttpResponse:
    bus.ask(StopSeeking(admit(request)))
    return redirect("home")
