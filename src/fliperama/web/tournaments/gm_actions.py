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
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.gm_requests import (
    AddTime,
    AwardSeries,
    CreateTournament,
    EditTournament,
    ReplaySeries,
    RingBell,
    SetPhase,
    SetSwissRounds,
)
from fliperama.contracts.tournaments.settings import (
    MAX_NOTE_LENGTH,
    MAX_SWISS_ROUNDS,
    MORE_MINUTES,
    EntryMode,
)
from fliperama.contracts.tournaments.state import DecidedBy, SeriesInfo, TournamentPhase
from fliperama.frontend.errors import explain
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.fields import number_between, number_in, posted_to
from fliperama.web.material import material_on_offer
from fliperama.web.tournaments import bracket, labels
from fliperama.web.tournaments.board import page_context
from fliperama.web.tournaments.display import (
    TournamentDisplay,
    group_position,
    look_up,
    look_up_to_manage,
)
from fliperama.web.tournaments.player_actions import back
from fliperama.web.tournaments.settings_form import TournamentForm, settings_for, show_refusal

with_form = require_http_methods(["GET", "HEAD", "POST"])


@with_form
def create(request: WebRequest) -> HttpResponse:
    if request.actor is None or request.actor.role < Role.GM:
        raise Refusal(Reason.NOT_ALLOWED)
    return _settings_page(request, None)


@with_form
def edit(request: WebRequest, code: str) -> HttpResponse:
    display = look_up_to_manage(request, code)
    if display.phase is not TournamentPhase.OPEN:
        raise Refusal(Reason.ALREADY_STARTED)
    return _settings_page(request, display)


@require_POST
def set_phase(request: WebRequest, code: str, phase: TournamentPhase) -> HttpResponse:
    bus.ask(SetPhase(admit(request), code, phase))
    return back(request, code)


@require_POST
def set_rounds(request: WebRequest, code: str, rounds: int) -> HttpResponse:
    bus.ask(SetSwissRounds(admit(request), code, min(rounds, MAX_SWISS_ROUNDS + 1)))
    return back(request, code)


@require_POST
def add_time(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(AddTime(admit(request), code, MORE_MINUTES))
    return back(request, code)


@require_POST
def ring_bell(request: WebRequest, code: str) -> HttpResponse:
    bus.ask(RingBell(admit(request), code))
    return back(request, code)


class NoteForm(forms.Form):
    note = forms.CharField(
        label=_("Reason, for the log"), max_length=MAX_NOTE_LENGTH, required=False
    )


class RulingForm(NoteForm):
    ruling = forms.ChoiceField(choices=[(r, r) for r in ("award", "again", "latest")])

    def __init__(self, request: WebRequest, display: TournamentDisplay, series: SeriesInfo) -> None:
        super().__init__(posted_to(request))
        choices = [("", "…"), *((str(i), display.name(i)) for i in series.entrant_ids)]
        self.fields["winner"] = forms.TypedChoiceField(
            label=_("Winner"), choices=choices, coerce=int, empty_value=None, required=False
        )
        self.fields["loser_wins"] = number_between(
            0,
            display.settings.best_of // 2,
            label=_("Matches won by the loser"),
            initial=0,
            required=False,
        )

    def clean(self) -> None:
        chosen = self.cleaned_data
        if chosen.get("ruling") == "award" and chosen.get("winner", 0) is None:
            self.add_error("winner", _("Choose who wins."))


@with_form
def series(request: WebRequest, code: str, key: str) -> HttpResponse:
    """Show a series with its matches, and take the GM's rulings on it."""
    round_number, _place = group_position(key) or (None, None)
    look = look_up_to_manage if request.method == "POST" else look_up
    display = look(request, code, round_number)
    if (shown := display.series.get(key)) is None:
        raise Refusal(Reason.NO_SUCH_SERIES)
    form, in_the_way = RulingForm(request, display, shown), ""
    try:
        if form.is_valid():
            _rule(request, display.code, key, form)
            return back(request, display.code)
    except Refusal as refusal:
        in_the_way = refusal.detail if refusal.reason is Reason.IN_THE_WAY else ""
        form.add_error(None, explain(refusal)[1])
    is_paired = len(shown.entrant_ids) == 2
    is_cancelled = display.phase is TournamentPhase.CANCELLED and not display.info.summary.night
    is_contested = is_paired and shown.how not in (DecidedBy.BYE, DecidedBy.WALKOVER)
    context = page_context(display) | {
        "series": shown,
        "matches": [(match, labels.ending(match)) for match in shown.matches],
        "card": bracket.Cards(display).of(shown),
        "may_rule": display.info.may_manage and is_contested and not is_cancelled,
        "form": form,
        "in_the_way": in_the_way,
        "in_the_way_title": display.title_with_names(in_the_way),
    }
    status = 409 if in_the_way else 400 if form.errors else 200
    return render(request, "tournaments/series.html", context, status=status)


def _rule(request: WebRequest, code: str, key: str, form: RulingForm) -> None:
    chosen, actor = form.cleaned_data, admit(request)
    if chosen["ruling"] == "award":
        loser_wins = chosen["loser_wins"] or 0
        bus.ask(AwardSeries(actor, code, key, chosen["winner"], loser_wins, chosen["note"]))
    else:
        bus.ask(ReplaySeries(actor, code, key, chosen["ruling"] == "latest", chosen["note"]))


def _settings_page(request: WebRequest, display: TournamentDisplay | None) -> HttpResponse:
    before = display.settings if display else None
    if not before and (material_id := number_in(request, "material")):
        before = settings_for(bus.ask(GetMaterial(request.actor, material_id)))
    gm = admit(request)
    form = TournamentForm(posted_to(request), before, material_on_offer(gm, [gm.player_id]))
    try:
        if form.is_valid():
            settings = form.settings()
            if display:
                settings = with_edits(display.settings, settings, request.POST)
                bus.ask(EditTournament(admit(request), display.code, settings))
                return back(request, display.code)
            code = bus.ask(CreateTournament(admit(request), settings))
            page = "tournament" if settings.entry is EntryMode.OPEN else "tournament_entrants"
            return redirect(page, code)
    except Refusal as refusal:
        show_refusal(form, refusal)
    context = {"form": form, "t": display}
    return render(request, "tournaments/settings.html", context, status=400 if form.errors else 200)
