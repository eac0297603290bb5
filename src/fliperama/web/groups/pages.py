"""The list of groups, a group's page, and the confirmation before it is erased."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from fliperama import bus
from fliperama.contracts import groups
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Refusal, Request
from fliperama.frontend.errors import explain
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.groups.fields import posted_count, posted_ids
from fliperama.web.names import PlayerNames


@require_http_methods(["GET", "HEAD", "POST"])
def index(request: WebRequest) -> HttpResponse:
    actor, status, problem = staff_of(request), 200, ""
    if request.method == "POST":
        try:
            return redirect("group", bus.ask(groups.MakeGroup(actor, request.POST.get("name", ""))))
        except Refusal as refusal:
            status, problem = explain(refusal)
    found = [group for group in bus.ask(groups.ListGroups(actor)) if group.may_manage]
    gms = PlayerNames(group.gm_id for group in found if group.gm_id != actor.player_id).known
    context = {
        "groups": [
            (group, group.gm_id and gms.get(group.gm_id))
            for group in sorted(found, key=lambda group: group.is_archived)
        ],
        "problem": problem,
    }
    return render(request, "groups/index.html", context, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
def group(request: WebRequest, group_id: UUID) -> HttpResponse:
    actor, status, problem = staff_of(request), 200, ""
    if request.method == "POST":
        try:
            change = _posted_change(request, actor, group_id)
            bus.ask(change)
        except Refusal as refusal:
            status, problem = explain(refusal)
        else:
            is_device = isinstance(change, groups.LetDeviceIn)
            query = {"let_in": request.POST["player"]} if is_device else {"saved": ""}
            return redirect(reverse("group", args=[group_id], query=query))
    details = bus.ask(groups.GetGroup(actor, group_id))
    names = {str(member.id): member.name for member in details.members}
    context = {
        "group": details.summary,
        "members": details.members,
        "card_holders": [member for member in details.members if member.may_give_login],
        "let_in_name": "" if problem else names.get(request.GET.get("let_in", "")),
        "problem": problem,
    }
    return render(request, "groups/group.html", context, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
def erase(request: WebRequest, group_id: UUID) -> HttpResponse:
    actor, problem = staff_of(request), ""
    details = bus.ask(groups.GetGroup(actor, group_id))
    if request.method == "POST":
        if posted_count(request, "accounts_to_delete") == details.accounts_to_delete:
            bus.ask(groups.EraseGroup(actor, group_id, details.accounts_to_delete))
            return redirect("groups")
        problem = _("The group has changed since you opened this page. Check it again.")
    context = {"group": details.summary, "details": details, "problem": problem}
    return render(request, "groups/erase.html", context, status=409 if problem else 200)


def _posted_change(request: WebRequest, actor: Actor, group_id: UUID) -> Request[None]:
    match request.POST.get("action"), posted_ids(request, "player"):
        case "rename", _:
            return groups.RenameGroup(actor, group_id, request.POST.get("name", ""))
        case "archive" | "restore" as action, _:
            return groups.SetGroupArchived(actor, group_id, action == "archive")
        case "let-in", [player_id]:
            return groups.LetDeviceIn(actor, group_id, player_id, request.POST.get("code", ""))
    raise Refusal(Reason.BAD_OPTIONS)
