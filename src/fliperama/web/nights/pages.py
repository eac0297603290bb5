"""A night's page, which leads a phone from joining to the podium, its report, and the list."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.accounts import Role
from fliperama.contracts.tournaments.nights import (
    ItemPlan,
    JoinNight,
    ListNights,
    RaidPlan,
    RestFromNight,
)
from fliperama.contracts.tournaments.seasons import ListSeasons
from fliperama.frontend.visitors import WebRequest, admit, admit_by_name
from fliperama.web.exports import FileType, download
from fliperama.web.fields import number_in
from fliperama.web.htmx_redirect import redirect_page
from fliperama.web.live.embedding import PageParts
from fliperama.web.match_files import match_files, raid_files
from fliperama.web.name_prompt import asks_again_on, name_prompt
from fliperama.web.nights import labels, tables
from fliperama.web.nights.parts import (
    Attendance,
    NightAnnouncement,
    NightHeading,
    NightResults,
    OwnAttendance,
    OwnRecap,
    attendance_of,
    heading_context,
)
from fliperama.web.nights.sources import CurrentNight
from fliperama.web.sharing import link_context
from fliperama.web.tournaments.play_parts import lead_context, page_of


@require_safe
def list_page(request: WebRequest) -> HttpResponse:
    actor = request.actor
    page = bus.ask(ListNights(page=number_in(request, "page") or 1))
    context = {
        "page": page,
        "nights": [(night, _(labels.PHASES[night.phase])) for night in page.summaries],
        "seasons": bus.ask(ListSeasons(actor)) if actor else [],
        "is_gm": actor is not None and actor.role >= Role.GM,
    }
    return render(request, "nights/list.html", context)


@require_safe
def night(request: WebRequest, code: str) -> HttpResponse:
    return night_page(request, code)


def night_page(request: WebRequest, code: str, name_problem: str = "") -> HttpResponse:
    parts = PageParts(request.actor)
    display = parts.read(CurrentNight(code.upper())).value
    code, plans = display.code, [item.plan for item in display.board.items]
    may_join = attendance_of(display, request.actor) is Attendance.MAY_JOIN
    is_in = request.actor is not None and request.actor.player_id in display.people
    context = {
        "night": display,
        "chat_room": code,
        **lead_context(parts, code, may_be_arena=True),
        "announcement": parts.embed(NightAnnouncement(code)),
        "heading": parts.embed(NightHeading(code)),
        "attendance": parts.embed(OwnAttendance(code)),
        "recap": parts.embed(OwnRecap(code)),
        "results": parts.embed(NightResults(code, "all" in request.GET)),
        "match_files": _files_of(plans) if is_in else "",
        "prompt": name_prompt(request, name_problem) if may_join else None,
    }
    return render(request, "nights/night.html", context | link_context(request, display.url))


def _files_of(plans: list[ItemPlan]) -> SafeString:
    raids = sorted({plan.game for plan in plans if isinstance(plan, RaidPlan)})
    return match_files(*sorted({plan.game for plan in plans})) + raid_files(*raids)


@require_POST
@asks_again_on(night_page)
def join(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(JoinNight(admit_by_name(request), code))
    return redirect_page(request, page_of(code.upper()))


@require_POST
def rest(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(RestFromNight(admit(request), code))
    return redirect_page(request, page_of(code.upper()))


@require_safe
def report(request: WebRequest, code: str) -> HttpResponse:
    display = CurrentNight(code.upper()).load().value
    context = heading_context(display) | tables.results_context(display, limit=0)
    context["tables"] = tables.for_report(display)
    return render(request, "nights/report.html", context)


@require_safe
def export(request: WebRequest, code: str, file_type: FileType) -> HttpResponse:
    display = CurrentNight(code.upper()).load().value
    return download(f"night-{display.code}", file_type, tables.for_report(display))
