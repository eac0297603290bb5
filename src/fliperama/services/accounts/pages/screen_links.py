"""The pages on which GMs make and withdraw big screens' links, and the link itself."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from fliperama.contracts.access import MakeScreenLink, WithdrawScreenLink
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts.access import screens
from fliperama.services.accounts.pages.decorators import AccountRequest, for_gms, shareable_url

EVENT_CODE = re.compile("[0-9A-Z]{1,20}")


@for_gms
def overview(request: AccountRequest) -> HttpResponse:
    """With `?event=CODE`, it offers a new link for that event."""
    event = _event_in(request)
    context: dict[str, object] = {"event": event}
    if event and request.method == "POST":
        made = screens.make(MakeScreenLink(request.actor, event))
        context |= {"title": made.link.title, "new_link": shareable_url(request, made.path)}
    elif event:
        context["title"], _page = screens.title_and_page(request.actor, event)
    context["links"] = screens.visible_to(request.actor).select_related("maker__user")
    return render(request, "account/screen_links.html", context)


@for_gms
@require_POST
def withdraw(request: AccountRequest) -> HttpResponse:
    link_id = request.POST.get("link", "").replace("\0", "")
    screens.withdraw(WithdrawScreenLink(request.actor, link_id))
    return redirect(reverse("screen_links", query={"event": _event_in(request), "saved": ""}))


@require_safe
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    """The secret moves into a cookie, so that the room cannot read it off the address bar."""
    if not (link := screens.find(secret)):
        raise Refusal(Reason.NO_SUCH_LINK)
    response = redirect(link.page)
    response.set_cookie(
        settings.SCREEN_COOKIE_NAME,
        screens.cookie_for(secret),
        expires=link.expires_at,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    response = redirect("/")
    response.delete_cookie(settings.SCREEN_COOKIE_NAME, samesite="Lax")
    return response


def _event_in(request: HttpRequest) -> str:
    event = request.GET.get("event", "").upper()
    return event if EVENT_CODE.fullmatch(event) else ""
