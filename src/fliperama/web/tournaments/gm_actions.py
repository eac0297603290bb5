"""What a GM does to a tournament as a whole, and to one of its series."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from fliperama import bus
from fliperama.contracts.accounts import Role
from fliperama.contracts.form_edits import with_edits
from fliperama.contracts.material import GetMaterial
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import (
    MAX_NOTE_LENGTH,
    AwardSeries,
    CreateTournament,
    DecidedBy,
    EditTournament,
    EntryMode,
    ReplaySeries,
    SeriesInfo,
    SetPhase,
    TournamentPhase,
)
from fliperama.frontend.errors import explain
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.fields import number_between, number_in
from fliperama.web.material import material_on_offer
from fliperama.web.tournaments import bracket, labels
from fliperama.web.tournaments.display_names import TournamentLabels, look_up, look_up_to_manage
from fliperama.web.tournaments.pages import page_context
from fliperama.web.tournaments.player_actions import back
from fliperama.web.tournaments.settings_form import TournamentForm, plan_for

with_form = require_http_methods(["GET", "HEAD", "POST"])


@with_form
def create(request: WebRequest) -> HttpResponse:
    if request.actor is None or request.actor.role < Role.GM:
        raise Refusal(RefusalReason.NOT_ALLOWED)
    return _plan(request, None)


@with_form
def edit(request: WebRequest, code: str) -> HttpResponse:
    roster = look_up_to_manage(request, code)
    if roster.phase is not TournamentPhase.OPEN:
        raise Refusal(RefusalReason.ALREADY_STARTED)
    return _plan(request, roster)


@require_POST
def set_phase(request: WebRequest, code: str, phase: TournamentPhase) -> HttpResponse:
    bus.ask(SetPhase(admit(request), code, phase))
    return back(request, code)


class RulingForm(forms.Form):
    ruling = forms.ChoiceField(choices=[(r, r) for r in ("award", "again", "latest")])
    note = forms.CharField(
        label=_("Reason, for the log"), max_length=MAX_NOTE_LENGTH, required=False
    )

    def __init__(self, request: WebRequest, roster: TournamentLabels, series: SeriesInfo) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        ids = [side.entrant_id for side in series.sides if side.entrant_id is not None]
        choices = [("", "…"), *((str(i), roster.name(i)) for i in ids)]
        self.fields["winner"] = forms.TypedChoiceField(
            label=_("Winner"), choices=choices, coerce=int, empty_value=None, required=False
        )
        self.fields["loser_wins"] = number_between(
            0,
            roster.plan.best_of // 2,
            label=_("Matches won by the loser"),
            initial=0,
            required=False,
        )

    def clean(self) -> None:
        if (
            self.cleaned_data.get("ruling") == "award"
            and self.cleaned_data.get("winner", 0) is None
        ):
            self.add_error("winner", _("Choose who wins."))


@with_form
def series(request: WebRequest, code: str, key: str) -> HttpResponse:
    """Its matches, and for the GM the rulings on it."""
    roster = (look_up_to_manage if request.method == "POST" else look_up)(request, code)
    if (shown := roster.series.get(key)) is None:
        raise Refusal(RefusalReason.NO_SUCH_SERIES)
    form, in_the_way = RulingForm(request, roster, shown), ""
    try:
        if form.is_valid():
            _rule(request, roster.code, key, form)
            return back(request, roster.code)
    except Refusal as refusal:
        in_the_way = refusal.detail if refusal.reason is RefusalReason.IN_THE_WAY else ""
        form.add_error(None, explain(refusal)[1])
    is_paired = all(side.entrant_id is not None for side in shown.sides)
    is_contested = is_paired and shown.how not in (DecidedBy.BYE, DecidedBy.WALKOVER)
    context = page_context(roster) | {
        "series": shown,
        "bouts": [(bout, labels.ending(bout)) for bout in shown.bouts],
        "card": bracket.card(roster, shown),
        "may_rule": roster.info.may_manage
        and is_contested
        and roster.phase is not TournamentPhase.CANCELLED,
        "form": form,
        "in_the_way": in_the_way,
        "in_the_way_title": roster.in_words(in_the_way),
    }
    status = 409 if in_the_way else 400 if form.errors else 200
    return render(request, "tournaments/series.html", context, status=status)


def _rule(request: WebRequest, code: str, key: str, form: RulingForm) -> None:
    said, actor = form.cleaned_data, admit(request)
    if said["ruling"] == "award":
        bus.ask(
            AwardSeries(actor, code, key, said["winner"], said["loser_wins"] or 0, said["note"])
        )
    else:
        bus.ask(ReplaySeries(actor, code, key, said["ruling"] == "latest", said["note"]))


def _plan(request: WebRequest, roster: TournamentLabels | None) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    before = roster.plan if roster else None
    if not before and (material_id := number_in(request, "material")):
        before = plan_for(bus.ask(GetMaterial(request.actor, material_id)))
    gm = admit(request)
    form = TournamentForm(posted, before, material_on_offer(gm, [gm.player_id]))
    try:
        if form.is_valid():
            plan = form.plan()
            if roster:
                plan = with_edits(roster.plan, plan, request.POST)
                bus.ask(EditTournament(admit(request), roster.code, plan))
                return back(request, roster.code)
            code = bus.ask(CreateTournament(admit(request), plan))
            return redirect(
                "tournament" if plan.entry is EntryMode.OPEN else "tournament_entrants", code
            )
    except Refusal as refusal:
        if refusal.reason is RefusalReason.BAD_PLAN:
            form.refuse(refusal.detail)
        else:
            form.add_error(None, explain(refusal)[1])
    context = {"form": form, "t": roster}
    return render(request, "tournaments/plan.html", context, status=400 if form.errors else 200)
