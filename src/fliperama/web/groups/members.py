"""The pages that add people to a group, and remove them."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from fliperama import bus
from fliperama.contracts import groups
from fliperama.contracts.messages import Refusal
from fliperama.contracts.name_problems import NAME_PROBLEMS
from fliperama.frontend.errors import explain
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.groups import cards
from fliperama.web.groups.fields import posted_count, posted_ids
from fliperama.web.roster.form import RosterForm


@require_http_methods(["GET", "HEAD", "POST"])
def add(request: WebRequest, group_id: UUID) -> HttpResponse:
    actor = staff_of(request)
    group, roster = bus.ask(groups.GetGroup(actor, group_id)).summary, RosterForm(request)
    if roster.confirmed is not None:
        try:
            added = bus.ask(groups.AddMembers(actor, group_id, tuple(roster.confirmed)))
        except Refusal as refusal:
            _explain_in(roster, refusal)
        else:
            return cards.sheet(request, group, added.cards, added)
    others = [
        other
        for other in bus.ask(groups.ListGroups(actor))
        if other.may_manage and other.member_count and other.id != group_id
    ]
    context = {"group": group, "roster": roster, "other_groups": others}
    return render(request, "groups/add.html", context, status=400 if roster.has_errors else 200)


@require_POST
def add_namesakes(request: WebRequest, group_id: UUID) -> HttpResponse:
    """Adds the names that `add` skipped, once the GM has said that they are other people."""
    actor, names = staff_of(request), tuple(request.POST.getlist("name"))
    group = bus.ask(groups.GetGroup(actor, group_id)).summary
    count = posted_count(request, "member_count")
    added = bus.ask(groups.AddMembers(actor, group_id, names, count))
    return cards.sheet(request, group, added.cards, added)


@require_http_methods(["GET", "HEAD", "POST"])
def add_known(request: WebRequest, group_id: UUID, other_id: UUID) -> HttpResponse:
    actor, status, problem = staff_of(request), 200, ""
    chosen = frozenset(posted_ids(request, "player"))
    if request.method == "POST":
        try:
            bus.ask(groups.AddKnownMembers(actor, group_id, chosen))
        except Refusal as refusal:
            status, problem = explain(refusal)
        else:
            return _back_to(group_id)
    group, other = (bus.ask(groups.GetGroup(actor, each)) for each in (group_id, other_id))
    present = {member.id for member in group.members}
    context = {
        "group": group.summary,
        "other": other.summary,
        "candidates": [member for member in other.members if member.id not in present],
        "chosen": chosen,
        "ticks_all": "all" in request.GET and not problem,
        "problem": problem,
    }
    return render(request, "groups/add_known.html", context, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
def remove(request: WebRequest, group_id: UUID, player_id: UUID) -> HttpResponse:
    actor = staff_of(request)
    group = bus.ask(groups.GetGroup(actor, group_id))
    member = next((member for member in group.members if member.id == player_id), None)
    if member is None:
        return redirect("group", group_id)
    if request.method == "POST":
        bus.ask(groups.RemoveMember(actor, group_id, player_id, "delete" in request.POST))
        return _back_to(group_id)
    return render(request, "groups/remove.html", {"group": group.summary, "member": member})


def _explain_in(roster: RosterForm, refusal: Refusal) -> None:
    message = explain(refusal)[1]
    if refusal.reason in NAME_PROBLEMS:
        for name in refusal.detail.split("\n"):
            roster.reject(name, message)
    else:
        roster.add_error(message)


def _back_to(group_id: UUID) -> HttpResponse:
    return redirect(reverse("group", args=[group_id], query={"saved": ""}))
