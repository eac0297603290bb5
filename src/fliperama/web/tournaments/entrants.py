"""The GM's page for adding, removing and disqualifying entrants."""

import csv
import io
from collections.abc import Sequence

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from fliperama import bus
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
from fliperama.web.tournaments import board, entrant_list, name_checks
from fliperama.web.tournaments.board import page_context
from fliperama.web.tournaments.cells import UnreadableList
from fliperama.web.tournaments.display import TournamentDisplay, look_up_to_manage
from fliperama.web.tournaments.gm_actions import NoteForm, with_form
from fliperama.web.tournaments.shared_parts import ManagedEntrants

MAX_PASTE_LENGTH = 100_000


class ListForm(forms.Form):
    names = forms.CharField(
        label=_("Names"),
        help_text=_("One to a line, or paste them from a spreadsheet."),
        widget=forms.Textarea({"rows": 6}),
        max_length=MAX_PASTE_LENGTH,
        required=False,
    )
    file = forms.FileField(
        label=_("Or a file"), help_text=_("CSV, .xlsx, .xls or .ods, up to 1 MB."), required=False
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
    if request.method != "POST":
        return _show(request, display)
    form = ListForm(request.POST.copy(), request.FILES)
    names = _read(display, form) if form.is_valid() else []
    if form.errors:
        return _show(request, display, list_form=form)
    way = request.POST.get("way", "")
    only_invites = way.startswith("invite")
    found = name_checks.check(display, names, only_invites)
    if found.count and (way.endswith("rest") or not found.faults):
        ids, nicknames = tuple(found.player_ids), tuple(found.nicknames)
        try:
            bus.ask(AddEntrants(admit(request), display.code, ids, nicknames, only_invites))
            return redirect("tournament_entrants", display.code)
        except Refusal as refusal:
            form.add_error("names", _explained(display, refusal))
    if form.cleaned_data["file"]:  # A browser forgets the file, so its names come back as text.
        form.data = {"names": _as_text(names)}
    return _show(request, display, list_form=form, found=found, only_invites=only_invites)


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


def _read(display: TournamentDisplay, form: ListForm) -> list[str]:
    """Return the names that were typed, followed by those in the uploaded file."""
    is_party = display.settings.is_party
    recognise: entrant_list.Recogniser = (lambda _: ()) if is_party else name_checks.find_players
    text, upload, names = form.cleaned_data["names"], form.cleaned_data["file"], []
    try:
        field = "names"
        if text or not upload:
            names += entrant_list.names_in_text(text, recognise)
        field = "file"
        if upload:
            names += entrant_list.names_in_file(upload.read(), recognise)
    except UnreadableList as fault:
        form.add_error(field, _(str(fault)))
    return names


def _as_text(names: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([name] for name in names)
    return text.getvalue()


def _free_places(display: TournamentDisplay) -> int:
    return display.settings.size - display.info.summary.entrant_count


def _explained(display: TournamentDisplay, refusal: Refusal) -> str:
    if refusal.reason is Reason.TOURNAMENT_FULL:
        message = _("Nobody was added. Free places: %(count)d. Add fewer, or raise the limit.")
        return message % {"count": _free_places(display)}
    return explain(refusal)[1]


def _show(request: WebRequest, display: TournamentDisplay, **refused: object) -> HttpResponse:
    entrants = PageParts(request.actor).embed(ManagedEntrants(display.code))
    context = page_context(display) | {"entrants": entrants}
    context |= {"list_form": ListForm(), "ai_form": AiForm(display)}
    context |= {"disqualify_form": DisqualifyForm(display), **refused}
    return render(request, "tournaments/entrants.html", context, status=400 if refused else 200)
