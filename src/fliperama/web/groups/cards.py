"""The printable sheet of new login cards."""

from uuid import UUID

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from fliperama import bus
from fliperama.contracts.groups import AddedMembers, GetGroup, GroupSummary, NewCard, ReplaceCards
from fliperama.frontend.compression import keep_secret
from fliperama.frontend.origins import is_on_loopback
from fliperama.frontend.visitors import WebRequest, staff_of


@require_http_methods(["GET", "HEAD", "POST"])
def replace(request: WebRequest, group_id: UUID, player_id: UUID | None = None) -> HttpResponse:
    """A sheet cannot be shown again, so coming back to its address leads to the group."""
    actor = staff_of(request)
    group = bus.ask(GetGroup(actor, group_id)).summary
    if request.method != "POST":
        return redirect("group", group_id)
    return sheet(request, group, bus.ask(ReplaceCards(actor, group_id, player_id)))


def sheet(
    request: WebRequest,
    group: GroupSummary,
    cards: list[NewCard],
    added: AddedMembers | None = None,
) -> HttpResponse:
    context = {
        "group": group,
        "cards": cards,
        "added": added,
        "is_unreachable": is_on_loopback(request) and not settings.SHARED_URL,
    }
    response = render(request, "groups/sheet.html", context)
    keep_secret(response)
    return response
