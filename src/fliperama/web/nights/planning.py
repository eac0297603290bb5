"""The forms in which a GM makes a night, renames it, and adds or changes an item."""

from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import (
    MAX_PEOPLE,
    AddItem,
    ChangeNightControls,
    CreateNight,
    EditItem,
    EditNight,
    GetNight,
    ItemPlan,
    ListNights,
    NightBoard,
    RaidPlan,
    TournamentPlan,
)
from fliperama.contracts.tournaments.seasons import ListSeasons
from fliperama.contracts.tournaments.settings import MAX_NAME_LENGTH
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.fields import number_between, number_in, posted_to
from fliperama.web.material import material_on_offer
from fliperama.web.nights import labels
from fliperama.web.nights.presets import Preset, presets
from fliperama.web.nights.raid_planning import RaidForm, default_raid
from fliperama.web.tournaments.gm_actions import with_form
from fliperama.web.tournaments.settings_form import PlayForm, show_refusal

MAX_EARLIER_NIGHTS = 3


class NightForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH)

    def __init__(self, posted: QueryDict | None, gm: Actor, initial: dict[str, Any]) -> None:
        super().__init__(posted, initial=initial)
        kept = initial["season"] if "name" in initial else None  # A night that exists may stay.
        seasons = [
            (season.id, season.name)
            for season in bus.ask(ListSeasons(gm))
            if season.is_managed_by(gm) and (not season.ended_at or season.id == kept)
        ]
        self.has_seasons = bool(seasons)
        self.fields["season"] = forms.TypedChoiceField(
            label=_("Season"),
            choices=[("", _("None")), *seasons],
            coerce=int,
            empty_value=None,
            required=False,
        )


class NewNightForm(NightForm):
    def __init__(self, posted: QueryDict | None, gm: Actor, season_id: int) -> None:
        latest = bus.ask(ListNights(gm_id=gm.player_id)).summaries[:MAX_EARLIER_NIGHTS]
        self.earlier = {night.code: bus.ask(GetNight(night.code)) for night in latest}
        copies = {
            code: Preset(night.summary.name, tuple(item.plan for item in night.items))
            for code, night in self.earlier.items()
        }
        self.presets = copies | presets()
        initial = {"season": season_id or (latest[0].season_id if latest else None)}
        super().__init__(posted, gm, initial | {"preset": next(iter(self.presets))})
        self.fields["preset"] = forms.ChoiceField(choices=[(key, key) for key in self.presets])
        self.fields["name"].required = False
        self.fields["name"].help_text = _("Leave it empty to keep the name above.")

    def cards(self) -> list[dict[str, object]]:
        return [
            {
                "key": key,
                "title": preset.title,
                "earlier": self.earlier.get(key),
                "outlines": [labels.outline(plan) for plan in preset.items],
            }
            for key, preset in self.presets.items()
        ]


class ItemForm(PlayForm):
    top = number_between(
        2,
        MAX_PEOPLE,
        label=_("Only the top of the night's table"),
        help_text=_("How many play. Leave it empty for everyone."),
        required=False,
    )
    name = forms.CharField(
        label=_("Name"),
        help_text=_("Leave it empty to name it after its game and format."),
        max_length=MAX_NAME_LENGTH,
        required=False,
    )

    def plan(self) -> TournamentPlan:
        settings = self.settings()
        named = replace(settings, name=settings.name or labels.default_name(settings))
        return TournamentPlan(named, self.cleaned_data["top"] or 0)


@with_form
def create(request: WebRequest) -> HttpResponse:
    gm = staff_of(request)
    form = NewNightForm(posted_to(request), gm, number_in(request, "season"))
    try:
        if form.is_valid():
            chosen = form.cleaned_data
            preset, earlier = form.presets[chosen["preset"]], form.earlier.get(chosen["preset"])
            name = chosen["name"] or preset.title
            code = bus.ask(CreateNight(gm, name, preset.items, chosen["season"]))
            if earlier:
                rules = earlier.controls.chat, earlier.controls.names
                bus.ask(ChangeNightControls(gm, code, *rules))
            return redirect("night_console", code)
    except Refusal as refusal:
        show_refusal(form, refusal)
    return _show(request, "nights/new.html", form)


@with_form
def edit(request: WebRequest, code: str) -> HttpResponse:
    gm, night = _look_up_to_manage(request, code)
    initial = {"name": night.summary.name, "season": night.summary.season_id}
    form = NightForm(posted_to(request), gm, initial)
    try:
        if form.is_valid():
            bus.ask(EditNight(gm, code, form.cleaned_data["name"], form.cleaned_data["season"]))
            return redirect("night_console", night.summary.code)
    except Refusal as refusal:
        show_refusal(form, refusal)
    return _show(request, "nights/edit.html", form, night=night.summary)


@with_form
def item(
    request: WebRequest, code: str, item_id: int | None = None, is_raid: bool = False
) -> HttpResponse:
    """With no id, the item is a new one."""
    gm, night = _look_up_to_manage(request, code)
    new = default_raid() if is_raid else presets()["lesson"].items[0]
    plans = {None: new} | {each.id: each.plan for each in night.items}
    if (before := plans.get(item_id)) is None:
        raise Refusal(Reason.NO_SUCH_ITEM)
    form = _form_of(request, gm, before)
    try:
        if form.is_valid():
            plan = form.plan()
            bus.ask(EditItem(gm, code, item_id, plan) if item_id else AddItem(gm, code, plan))
            return redirect("night_console", night.summary.code)
    except Refusal as refusal:
        show_refusal(form, refusal)
    template = "nights/raid.html" if isinstance(before, RaidPlan) else "nights/item.html"
    return _show(request, template, form, night=night.summary, is_new=item_id is None)


def _form_of(request: WebRequest, gm: Actor, before: ItemPlan) -> ItemForm | RaidForm:
    if isinstance(before, RaidPlan):
        return RaidForm(posted_to(request), gm, before)
    form = ItemForm(posted_to(request), before.settings, material_on_offer(gm, [gm.player_id]))
    form.initial["top"] = before.top or None
    if before.settings.name == labels.default_name(before.settings):
        form.initial["name"] = ""
    return form


def _look_up_to_manage(request: WebRequest, code: str) -> tuple[Actor, NightBoard]:
    gm, night = staff_of(request), bus.ask(GetNight(code))
    if not night.summary.is_managed_by(gm):
        raise Refusal(Reason.NOT_GM)
    return gm, night


def _show(request: WebRequest, template: str, form: forms.Form, **context: object) -> HttpResponse:
    return render(request, template, context | {"form": form}, status=400 if form.errors else 200)
