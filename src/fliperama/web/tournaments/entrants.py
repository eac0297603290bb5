"""The GM's page for adding, removing and disqualifying entrants."""

from uuid import UUID

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from fliperama import bus
from fliperama.contracts.groups import ListGroups
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.gm_requests import (
    AddEntrants,
    Disqualify,
    FillWithAi,
    RemoveEntrant,
)
from fliperama.contracts.tournaments.settings import MAX_ENTRANTS
from fliperama.frontend.errors import explain
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.fields import number_between
from fliperama.web.live.embedding import PageParts
from fliperama.web.roster.form import RosterForm
from fliperama.web.tournaments import board, name_checks
from fliperama.web.tournaments.board import page_context
from fliperama.web.tournaments.display import TournamentDisplay, look_up_to_manage
from fliperama.web.tournaments.gm_actions import NoteForm, with_form
from fliperama.web.tournaments.shared_parts import ManagedEntrants


class GroupForm(forms.Form):
    def __init__(
        self, request: WebRequest, display: TournamentDisplay, posted: QueryDict | None = None
    ) -> None:
        super().__init__(posted)
        known = [] if display.settings.is_party else bus.ask(ListGroups(admit(request)))
        self.groups = [group for group in known if group.may_manage and not group.is_archived]
        choices = [(str(group.id), f"{group.name} ({group.member_count})") for group in self.groups]
        self.fields["group"] = forms.TypedChoiceField(
            label=_("Group"), choices=choices, coerce=UUID
        )


class AiForm(forms.Form):
    def __init__(self, display: TournamentDisplay, posted: QueryDict | None = None) -> None:
        super().__init__(posted)
        levels = [(level, _(label)) for level, label in display.game.bot_levels.items()]
        self.fields["level"] = forms.ChoiceField(label=_("AI level"), choices=levels)
        self.fields["count"] = number_between(
            1,
            MAX_ENTRANTS,
            label=_("How many"),
            help_text=_("Leave it empty to fill every free place."),
            required=False,
        )


class DisqualifyForm(NoteForm):
    def __init__(self, display: TournamentDisplay, posted: QueryDict | None = None) -> None:
        super().__init__(posted)
        seeded = [entrant.id for entrant in display.info.entrants if entrant.seed]
        names = {str(i): display.name(i) for i in seeded if not board.departure(display, i)}
        choices = [("", "…"), *sorted(names.items(), key=lambda choice: choice[1])]
        self.fields["entrant"] = forms.TypedChoiceField(
            label=_("Entrant"), choices=choices, coerce=int
        )


@with_form
def entrants(request: WebRequest, code: str) -> HttpResponse:
    display = look_up_to_manage(request, code)
    only_invites = request.POST.get("confirm") == "invite"
    if "group" in request.POST:
        return _add_group(request, display, only_invites)
    roster = RosterForm(request)
    if roster.confirmed is None:
        return _show(request, display, 400 if roster.has_errors else 200, roster=roster)
    return _add_list(request, display, roster, only_invites)


@require_POST
def fill(request: WebRequest, code: str) -> HttpResponse:
    display = look_up_to_manage(request, code)
    form = AiForm(display, request.POST)
    try:
        if form.is_valid():
            count = form.cleaned_data["count"] or max(_free_places(display), 1)
            bus.ask(FillWithAi(admit(request), display.code, form.cleaned_data["level"], count))
            return redirect("tournament_entrants", display.code)
    except Refusal as refusal:
        form.add_error("count", _explained(display, refusal))
    return _show(request, display, ai_form=form)


@require_POST
def remove(request: WebRequest, code: str, entrant_id: int) -> HttpResponse:
    bus.ask(RemoveEntrant(admit(request), code, entrant_id))
    return redirect("tournament_entrants", code)


@require_POST
def disqualify(request: WebRequest, code: str) -> HttpResponse:
    display = look_up_to_manage(request, code)
    form = DisqualifyForm(display, request.POST)
    if not form.is_valid():
        return _show(request, display, disqualify_form=form)
    chosen = form.cleaned_data
    bus.ask(Disqualify(admit(request), display.code, chosen["entrant"], chosen["note"]))
    return redirect("tournament", display.code)


def _add_list(
    request: WebRequest, display: TournamentDisplay, roster: RosterForm, only_invites: bool
) -> HttpResponse:
    actor, has_strangers = admit(request), False
    ids: tuple[UUID, ...] = ()
    nicknames: tuple[str, ...] = ()
    if display.settings.is_party:
        nicknames = name_checks.check_nicknames(display.info, roster)
    else:
        ids, has_strangers = name_checks.check_players(actor, display.info, roster, only_invites)
    try:
        if not roster.has_errors:
            bus.ask(AddEntrants(actor, display.code, ids, nicknames, only_invites))
            return redirect("tournament_entrants", display.code)
    except Refusal as refusal:
        roster.add_error(_explained(display, refusal))
    return _show(request, display, roster=roster, has_strangers=has_strangers)


def _add_group(request: WebRequest, display: TournamentDisplay, only_invites: bool) -> HttpResponse:
    actor, form = admit(request), GroupForm(request, display, request.POST)
    try:
        if form.is_valid():
            group_id = form.cleaned_data["group"]
            if ids := name_checks.members_to_add(actor, display.info, group_id, only_invites):
                bus.ask(AddEntrants(actor, display.code, ids, (), only_invites))
                return redirect("tournament_entrants", display.code)
            form.add_error("group", _("That group has nobody who is not in already."))
    except Refusal as refusal:
        form.add_error("group", _explained(display, refusal))
    return _show(request, display, group_form=form)


def _free_places(display: TournamentDisplay) -> int:
    return display.settings.size - display.info.summary.entrant_count


def _explained(display: TournamentDisplay, refusal: Refusal) -> str:
    if refusal.reason is Reason.TOURNAMENT_FULL:
        message = _("Nobody was added. Free places: %(count)d. Add fewer, or raise the limit.")
        return message % {"count": _free_places(display)}
    return explain(refusal)[1]


def _show(
    request: WebRequest, display: TournamentDisplay, status: int = 400, **posted: object
) -> HttpResponse:
    entrants = PageParts(request.actor).embed(ManagedEntrants(display.code))
    context = page_context(display) | {"entrants": entrants}
    context |= {"group_form": GroupForm(request, display), "ai_form": AiForm(display)}
    context |= {"disqualify_form": DisqualifyForm(display), **posted}
    return render(request, "tournaments/entrants.html", context, status=status)
