"""The big screen's page. All but the corner, which has this visitor's link, is one live part."""

from urllib.parse import urlsplit

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.big_screen.parts import BigScreen
from fliperama.web.live.embedding import PageParts
from fliperama.web.nights.sources import CurrentNight
from fliperama.web.sharing import link_context
from fliperama.web.tournaments.play_parts import page_of
from fliperama.web.tournaments.sources import CurrentBoard


@require_http_methods(["GET", "HEAD", "POST"])
def of_tournament(request: WebRequest, code: str) -> HttpResponse:
    """People join a night's item by joining the night, so its corner has the night's code."""
    parts, code = PageParts(request.actor), code.upper()
    summary = parts.read(CurrentBoard(code)).value.info.summary
    return _screen(request, parts, code, summary.settings.name, summary.night or code)


@require_http_methods(["GET", "HEAD", "POST"])
def of_night(request: WebRequest, code: str) -> HttpResponse:
    parts, code = PageParts(request.actor), code.upper()
    return _screen(request, parts, code, parts.read(CurrentNight(code)).value.name, code)


def _screen(
    request: WebRequest, parts: PageParts, code: str, title: str, join_code: str
) -> HttpResponse:
    if request.method == "POST":  # Only a guest or a player can watch a match.
        admit(request)
        return redirect(request.path)
    context = link_context(request, page_of(join_code))
    context |= {
        "title": title,
        "now": timezone.now(),
        "show": parts.embed(BigScreen(code)),
        "host": urlsplit(str(context["link"])).netloc,
        "join_code": join_code,
    }
    return render(request, "big_screen/screen.html", context)
