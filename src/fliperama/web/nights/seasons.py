"""A season's page and its files, and the form in which a GM makes or changes one."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.groups import ListGroups
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.seasons import (
    MAX_NIGHTS,
    CreateSeason,
    EditSeason,
    GetSeason,
    SeasonBoard,
)
from fliperama.contracts.tournaments.settings import MAX_NAME_LENGTH
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.exports import Cell, DataTable, FileType, download
from fliperama.web.fields import number_between, posted_to
from fliperama.web.names import PlayerNames
from fliperama.web.tournaments.gm_actions import with_form
from fliperama.web.tournaments.settings_form import show_refusal


class SeasonForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH)
    counted_nights = number_between(
        1,
        MAX_NIGHTS,
        label=_("Nights that count"),
        help_text=_("Only each person's best nights count, so missing one costs nothing."),
        initial=5,
    )


@require_safe
def season(request: WebRequest, season_id: int) -> HttpResponse:
    board, names = look_up(request, season_id)
    context = {
        "season": board.summary,
        "board": board,
        "may_manage": board.summary.is_managed_by(request.actor),
        "table": [(standing, names.of(standing.player_id)) for standing in board.table],
        "nights": [(night.summary, _listed(names, night.champion_ids)) for night in board.nights],
        "past": [(past.summary, _listed(names, past.champion_ids)) for past in board.past],
        "leaders": _listed(names, tuple(s.player_id for s in board.table if s.place == 1)),
    }
    return render(request, "nights/season.html", context)


@require_safe
def export(request: WebRequest, season_id: int, file_type: FileType) -> HttpResponse:
    board, names = look_up(request, season_id)
    columns = {"place": str(_("Place")), "name": str(_("Name")), "points": str(_("Points"))}
    columns["attended"] = str(_("Nights attended"))
    for number, night in enumerate((each.summary for each in board.nights), 1):
        columns[f"night_{number}"] = f"{night.started_at:%Y-%m-%d} {night.name}"
    rows: list[list[Cell]] = [
        [
            s.place,
            names.of(s.player_id),
            s.points,
            s.attended,
            *(n.points if n else None for n in s.scores),
        ]
        for s in board.table
    ]
    table = DataTable("standings", board.summary.name, columns, rows)
    return download(f"season-{board.summary.id}", file_type, [table])


@with_form
def create(request: WebRequest) -> HttpResponse:
    gm = staff_of(request)
    form = SeasonForm(posted_to(request), initial={"group": request.GET.get("group")})
    groups = [g for g in bus.ask(ListGroups(gm)) if g.may_manage and not g.is_archived]
    form.fields["group"] = forms.TypedChoiceField(
        label=_("Group"),
        help_text=_("A group's season is shown only to its members and to those who played."),
        choices=[("", _("None")), *((str(group.id), group.name) for group in groups)],
        coerce=UUID,
        empty_value=None,
        required=False,
    )
    try:
        if form.is_valid():
            chosen = form.cleaned_data
            terms = chosen["name"], chosen["counted_nights"], chosen["group"]
            return redirect("season", bus.ask(CreateSeason(gm, *terms)))
    except Refusal as refusal:
        show_refusal(form, refusal)
    return render(
        request, "nights/season_form.html", {"form": form}, status=400 if form.errors else 200
    )


@with_form
def edit(request: WebRequest, season_id: int) -> HttpResponse:
    gm, summary = staff_of(request), look_up(request, season_id)[0].summary
    if not summary.is_managed_by(gm):
        raise Refusal(Reason.NOT_GM)
    initial = {"name": summary.name, "counted_nights": summary.counted_nights}
    form = SeasonForm(posted_to(request), initial=initial | {"has_ended": bool(summary.ended_at)})
    form.fields["has_ended"] = forms.BooleanField(
        label=_("The season is over, and its leader is the champion"), required=False
    )
    try:
        if form.is_valid():
            bus.ask(EditSeason(gm, season_id, **form.cleaned_data))
            return redirect("season", season_id)
    except Refusal as refusal:
        show_refusal(form, refusal)
    context = {"form": form, "season": summary}
    return render(request, "nights/season_form.html", context, status=400 if form.errors else 200)


def look_up(request: WebRequest, season_id: int) -> tuple[SeasonBoard, PlayerNames]:
    board = bus.ask(GetSeason(request.actor, season_id))
    return board, PlayerNames(board.player_ids, board.names)


def _listed(names: PlayerNames, player_ids: tuple[UUID, ...]) -> str:
    return ", ".join(map(names.of, player_ids))
