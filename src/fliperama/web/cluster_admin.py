"""Tells the proxy where each match is hosted, and shows admins the events that got stuck."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from fliperama import bus
from fliperama.bus.transport import get_transport
from fliperama.contracts.accounts import Role
from fliperama.contracts.health import SERVICES, ListStuckEvents, ResolveStuckEvent, StuckEvent
from fliperama.contracts.matches import LocateMatch
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend.priority import leads_into_match
from fliperama.frontend.visitors import WebRequest


@leads_into_match()
@require_safe
def route(request: WebRequest, match_id: UUID) -> HttpResponse:
    """Tells Caddy which node has a match. Caddy lets nobody else ask."""
    if not get_transport().is_distributed:
        raise Http404
    return HttpResponse(headers={"X-Fliperama-Node": bus.ask(LocateMatch(match_id))})


@require_http_methods(["GET", "HEAD", "POST"])
def stuck_events(request: WebRequest) -> HttpResponse:
    actor = request.actor
    if actor is None:
        raise Refusal(Reason.NOT_ALLOWED)
    actor.require(Role.ADMIN)
    if request.method == "POST":
        service, event_id = _chosen(request)
        bus.ask(ResolveStuckEvent(service, actor, event_id, should_retry="retry" in request.POST))
        return redirect("stuck_events")
    found: list[tuple[str, list[StuckEvent] | None]] = []
    for service in SERVICES:
        try:
            found.append((service, bus.ask(ListStuckEvents(service, actor))))
        except Refusal:
            found.append((service, None))
    found.sort(key=lambda row: row[1] == [])  # Services with a problem come first.
    return render(request, "web/stuck_events.html", {"services": found})


def _chosen(request: WebRequest) -> tuple[str, UUID]:
    try:
        service = SERVICES[SERVICES.index(request.POST.get("service", ""))]
        return service, UUID(request.POST.get("id", ""))
    except ValueError:
        raise Http404 from None
