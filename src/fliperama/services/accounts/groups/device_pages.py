"""The page on which a device shows a code, and the one on which a player lets that device in."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts.groups import devices, limits, switching
from fliperama.services.accounts.models.groups import WaitingDevice
from fliperama.services.accounts.pages.decorators import AccountRequest, for_users

COOKIE = f"{settings.COOKIE_PREFIX}device"
"""Holds the waiting device's id and its code. The code alone cannot collect the login."""
STOP_POLLING = 286
"""The status that htmx defines for it."""


@require_GET
def wait(request: HttpRequest) -> HttpResponse:
    waiting, code = _waiting_in(request)
    if getattr(request, "htmx", False):
        return _answer_poll(request, waiting)
    if waiting and waiting.player_id:
        if user := devices.collect(waiting):
            return switching.log_in(request, user)
        waiting = None
    if waiting is None:
        user_agent = request.headers.get("User-Agent", "")
        waiting, code = devices.begin(request.META["REMOTE_ADDR"], user_agent)
    response = render(request, "groups/device.html", {"code": code})
    response.set_signed_cookie(
        COOKIE,
        f"{waiting.id}/{code}",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@for_users
@require_http_methods(["GET", "HEAD", "POST"])
def let_in(request: AccountRequest) -> HttpResponse:
    """The code is sent twice: to see which device asks, and then with `confirmed`."""
    if request.method != "POST":
        return render(request, "groups/let_in.html", {"onward": switching.destination(request)})
    code = request.POST.get("code", "")
    try:
        with limits.guessing(*_allowances(request)):
            if "confirmed" not in request.POST:
                context = {"code": code, "waiting": devices.showing(code)}
                return render(request, "groups/let_in.html", context)
            devices.match(code, request.player.id, request.actor.login_id)
    except Refusal as refusal:
        if refusal.reason is Reason.TOO_FAST:
            status, problem = 429, _("Too many wrong tries. Wait five minutes and try again.")
        else:
            status, problem = 400, _("No device shows that code now. Check it and try again.")
        context = {"code": code, "problem": problem}
        return render(request, "groups/let_in.html", context, status=status)
    return redirect(reverse("let_in", query={"done": "", "next": switching.destination(request)}))


def _waiting_in(request: HttpRequest) -> tuple[WaitingDevice | None, str]:
    waiting_id, _slash, code = (request.get_signed_cookie(COOKIE, None) or "").partition("/")
    return devices.current().filter(id=waiting_id).first() if waiting_id else None, code


def _answer_poll(request: HttpRequest, waiting: WaitingDevice | None) -> HttpResponse:
    if waiting is None:
        return render(request, "groups/_expired_code.html", status=STOP_POLLING)
    if waiting.player_id:
        return HttpResponseClientRedirect(request.get_full_path(), status=STOP_POLLING)
    return HttpResponse(status=204)


def _allowances(request: AccountRequest) -> list[limits.Allowance]:
    """Staff do not share the address's allowance, so that pupils cannot lock them out."""
    allowances: list[limits.Allowance] = [(limits.DEVICE_GUESSES_PER_PLAYER, request.player.id)]
    if request.actor.role < Role.GM:
        allowances.append((limits.DEVICE_GUESSES_PER_ADDRESS, request.META["REMOTE_ADDR"]))
    return allowances
