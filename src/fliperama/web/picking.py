"""What a game's own picker fetches: all that there is to play, and the board of one choice."""

import msgspec
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.material import GetMaterial
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.songs import ListAllSongs
from fliperama.contracts.stats import BoardEntry
from fliperama.frontend.visitors import WebRequest
from fliperama.web.home import progress_of
from fliperama.web.options import posted_options
from fliperama.web.stats.leaderboards import ranking_on

MAX_PLACES = 8


@require_safe
def catalogue(request: WebRequest, game_id: str) -> HttpResponse:
    """While the library is down it is null, and the game's own choices can still be played."""
    game, (progress, _) = find_game(game_id), progress_of(request.actor)
    try:
        library = bus.ask(ListAllSongs(request.actor))
    except Refusal:
        library = None
    found = {"own": game.career.catalogue(progress.get(game.id, {})), "library": library}
    return HttpResponse(msgspec.json.encode(found), "application/json")


@require_safe
def board(request: WebRequest, game_id: str) -> HttpResponse:
    """The first places, and the viewer's own, for the mode and options in the query."""
    game = find_game(game_id)
    mode = game.mode(request.GET.get("mode", ""))
    options = mode.checked_options(posted_options(mode, request.GET))
    material_id = mode.material_id(options)
    material = bus.ask(GetMaterial(request.actor, material_id)) if material_id else None
    board_id = game.analyst.board_id_for(mode.id, options, material)
    if not (found := game.analyst.find_board(board_id or "", material)):
        raise Refusal(Reason.BAD_OPTIONS)
    entries = ranking_on(request, game, found, material_id).entries
    places = [
        {
            "place": row.place.place,
            "name": row.name,
            "shown": row.shown,
            "isMine": row.is_mine,
            "matchId": row.place.match_id,
        }
        for number, row in enumerate(entries)
        if isinstance(row.place, BoardEntry) and (number < MAX_PLACES or row.is_mine)
    ]
    return JsonResponse({"places": places})
