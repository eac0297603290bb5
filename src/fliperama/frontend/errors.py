"""Turns refusals and failures into pages that say what happened and what to do next."""

import logging
import sys
from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh, reswap, retarget

from fliperama.contracts.game import translatable
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend import outages

RETRY_AFTER_S = 2

REFUSALS = {
    Reason.BAD_OPTIONS: (400, translatable("The game does not offer those options. Choose again.")),
    Reason.LOCKED: (403, translatable("That is still locked. Win the stage before it first.")),
    Reason.NO_SUCH_GAME: (404, translatable("This arcade does not have that game.")),
    Reason.NO_SUCH_MATCH: (
        404,
        translatable("You have no match at this address. If you played it, log in first."),
    ),
    Reason.NO_SUCH_ROOM: (
        404,
        translatable("No room has that code. Check it with the host: the room may have closed."),
    ),
    Reason.NOT_HOST: (403, translatable("Only the host of the room can do that.")),
    Reason.NOT_SEATED: (403, translatable("You have no seat in this room. Join it first.")),
    Reason.ROOM_BUSY: (409, translatable("A match is under way in this room. Wait for its end.")),
    Reason.ROOM_FULL: (409, translatable("This room is full. You can watch, or wait your turn.")),
    Reason.SEATS_EMPTY: (409, translatable("A seat is still empty. Wait for another player.")),
    Reason.TOO_FAST: (429, translatable("Too many requests. Wait a minute and try again.")),
    Reason.TOO_MANY_ROOMS: (
        409,
        translatable("You have too many rooms and matches open. Leave one of them first."),
    ),
    Reason.NOT_ALLOWED: (
        403,
        translatable("Your role in this arcade does not allow that. Ask an admin."),
    ),
    Reason.LOGIN_NEEDED: (
        403,
        translatable("This arcade does not admit guests. Log in or register first."),
    ),
    Reason.NO_SUCH_PLAYER: (404, translatable("No player has that name. Check the spelling.")),
    Reason.NOT_IN_ROOM: (403, translatable("You are not in this room. Enter it first.")),
    Reason.REMOVED: (403, translatable("The host has removed you from this room.")),
    Reason.BLOCKED: (
        403,
        translatable("That player is not taking messages or invitations from you."),
    ),
    Reason.YOURSELF: (400, translatable("That is you. Choose another player.")),
    Reason.NO_SUCH_INVITATION: (
        404,
        translatable("That invitation has expired or was already answered."),
    ),
    Reason.NO_SUCH_MESSAGE: (404, translatable("That message is gone, or is not yours to see.")),
    Reason.NO_SUCH_CONVERSATION: (404, translatable("You are not part of that conversation.")),
    Reason.MESSAGE_LENGTH: (
        400,
        translatable("A message has 1 to 500 characters. Shorten it and send it again."),
    ),
    Reason.TOO_MANY: (409, translatable("That list is full. Remove someone from it first.")),
    Reason.RATED: (
        409,
        translatable("A rated match has no AI in it. Make the room casual, or take the AI out."),
    ),
    Reason.ASSISTED: (
        409,
        translatable("A rated match has no assists. Make the room casual, or turn them off."),
    ),
    Reason.BAD_TOKEN: (401, translatable("This needs a valid token. Make one in your settings.")),
    Reason.NOT_A_BOT: (
        403,
        translatable("Only a bot account can play through the API. Register one for your program."),
    ),
    Reason.NO_SUCH_TOURNAMENT: (404, translatable("No tournament is at this address.")),
    Reason.NO_SUCH_ENTRANT: (404, translatable("That entrant is not in this tournament.")),
    Reason.NO_SUCH_SERIES: (404, translatable("That match is not in this tournament.")),
    Reason.NOT_GM: (403, translatable("Only this tournament's GM or an admin can do that.")),
    Reason.NOT_ENTERED: (403, translatable("You are not playing in this tournament.")),
    Reason.NOT_INVITED: (403, translatable("You need an invitation to enter. Ask the GM.")),
    Reason.NOT_CALLED: (409, translatable("You have no match to play just now. Wait for a call.")),
    Reason.NOT_RUNNING: (409, translatable("This tournament is not being played just now.")),
    Reason.ALREADY_ENTERED: (409, translatable("Someone on that list has already entered.")),
    Reason.ALREADY_STARTED: (409, translatable("This tournament has already started or ended.")),
    Reason.BAD_PLAN: (400, translatable("Those settings do not fit this tournament. Check them.")),
    Reason.BAD_RULING: (
        409,
        translatable("That ruling does not fit this match. Look at it again."),
    ),
    Reason.CHECK_IN_CLOSED: (409, translatable("Check-in opens an hour before the start.")),
    Reason.IN_THE_WAY: (
        409,
        translatable("A later match follows from that result. Have that one replayed first."),
    ),
    Reason.TOO_FEW: (
        409,
        translatable("A tournament needs two entrants, checked in if it asks for that."),
    ),
    Reason.TOURNAMENT_FULL: (409, translatable("This tournament has too few places left.")),
    Reason.TOO_MANY_TOURNAMENTS: (
        409,
        translatable("You have 20 tournaments open. Finish or cancel one of them first."),
    ),
    Reason.NO_SUCH_SONG: (
        404,
        translatable("That song was removed, or is private to its uploader and their room."),
    ),
    Reason.NO_SONGS_CHOSEN: (400, translatable("Tick the songs that you mean first.")),
    Reason.NO_SUCH_UPLOAD: (404, translatable("That upload has expired. Add the files again.")),
    Reason.PRIVATE_SONG: (
        403,
        translatable("That song is private, so only its uploader can bring it to other people."),
    ),
    Reason.NOT_YOUR_SONG: (
        403,
        translatable("Only its uploader can do that with a song, and an admin once it is public."),
    ),
    Reason.BAD_TITLE: (400, translatable("Give the song a title of up to 200 characters.")),
    Reason.BAD_TUNING: (
        400,
        translatable("Use an offset of up to 2,000 ms, and 30 to 400 BPM or 4 to 200 taps."),
    ),
    Reason.BAD_UPLOAD: (400, translatable("The files did not arrive whole. Add them again.")),
    Reason.UPLOAD_TOO_LARGE: (
        413,
        translatable("That is more than one upload may hold. Send it in smaller parts."),
    ),
    Reason.TOO_MANY_UPLOADS: (
        429,
        translatable("You have sent many uploads. Wait for them to finish, or try again later."),
    ),
    Reason.TOO_MANY_VERSIONS: (
        409,
        translatable("This song has 100 versions already. Remove it, and add it afresh."),
    ),
    Reason.OVER_QUOTA: (
        409,
        translatable("That would take you past your quota. Remove some songs, or ask an admin."),
    ),
    Reason.LIBRARY_FULL: (
        409,
        translatable("The library has no room for that. Ask an admin to make some."),
    ),
    Reason.STORAGE: (
        503,
        translatable("The arcade cannot use its database, or its disk is full. Tell its host."),
    ),
    Reason.UNAVAILABLE: (503, translatable("Part of the arcade is not running. Try again soon.")),
}

logger = logging.getLogger(__name__)


class ShowRefusals:
    """The innermost middleware. Being synchronous, it keeps a whole request on one thread."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = refusal_in(error)
        return refuse(request, refusal) if refusal else None


def refusal_in(error: BaseException | None) -> Refusal | None:
    """A page that uses the database or the disk itself fails as a service would."""
    if isinstance(error, Refusal):
        return error
    if outages.is_of_storage(error):
        logger.error("A page could not use the database or the disk: %s", error)
        return Refusal(Reason.STORAGE)
    return None


def explain(refusal: Refusal) -> tuple[int, str]:
    status, message = REFUSALS[refusal.reason]
    missing = outages.in_words() if refusal.reason is Reason.UNAVAILABLE else ""
    return status, missing or _(message)


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response = _show(request, *explain(refusal), asks_code=refusal.reason is Reason.NO_SUCH_ROOM)
    if response.status_code == 503:
        response["Retry-After"] = RETRY_AFTER_S
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if refusal := refusal_in(exception):
        return refuse(request, refusal)
    if isinstance(exception, DisallowedHost):
        message = _("The arcade does not know this address. Its host can add it with --public-url.")
        return _show(request, 400, message)
    return _show(request, 400, _("The arcade could not read that request. Go back and try again."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("That page was out of date, or cookies are blocked. Reload it and try again.")
    return _show(request, 403, message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _show(request, 404, _("There is no page at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    if refusal := refusal_in(sys.exception()):  # From a middleware, which ShowRefusals is inside.
        return refuse(request, refusal)
    return _show(request, 500, _("The arcade failed at that. Try again, or tell its host."))


def _show(request: HttpRequest, status: int, message: str, asks_code: bool = False) -> HttpResponse:
    context = {"message": message, "asks_code": asks_code}
    if getattr(request, "htmx", False):
        if status == 404 and request.method == "GET":  # What the page shows is gone.
            return HttpResponseClientRefresh()
        notice = render(request, "_notice.html", context, status=status)
        return reswap(retarget(notice, "#notices"), "innerHTML")
    return render(request, "error.html", context, status=status)
