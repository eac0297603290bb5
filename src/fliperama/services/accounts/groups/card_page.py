"""The page on which a card's code is typed, and to which its QR code leads."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime import card_links
from fliperama.services.accounts.groups import cards, codes, limits, switching


@require_http_methods(["GET", "HEAD", "POST"])
def log_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _show(request)
    scanned = card_links.code_in(request.POST.get("link", ""))
    code = scanned or request.POST.get("code", "")
    if not codes.CARD.fits(code):  # It cannot be right, so it does not count as a guess.
        return _show(request, _("A card's code has 10 letters and digits. Check each one."), 400)
    try:
        with limits.guessing(*([] if scanned else _allowances(request))), transaction.atomic():
            return switching.log_in(request, cards.owner_of(code))
    except Refusal as refusal:
        if refusal.reason is Reason.SIGN_ON_ONLY:
            raise
        if refusal.reason is Reason.TOO_FAST:
            problem = _("Too many wrong codes. Scan the card's QR code, or wait five minutes.")
            return _show(request, problem, 429)
        problem = _("That code is wrong, or its card no longer works. Check it, or ask your GM.")
        return _show(request, problem, 400)


def _allowances(request: HttpRequest) -> list[limits.Allowance]:
    """The browser's comes first, so that one guesser cannot use up the whole address's."""
    address = request.META["REMOTE_ADDR"]
    browser = (address, request.COOKIES.get(settings.CSRF_COOKIE_NAME))
    return [(limits.CARD_GUESSES_PER_BROWSER, browser), (limits.CARD_GUESSES_PER_ADDRESS, address)]


def _show(request: HttpRequest, problem: str = "", status: int = 200) -> HttpResponse:
    context = {"problem": problem, "typed": request.POST.get("code", "")}
    return render(request, "groups/card_login.html", context, status=status)
