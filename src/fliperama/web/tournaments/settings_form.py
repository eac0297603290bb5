"""The form in which a GM sets a tournament up."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from fliperama.contracts.catalogue import games
from fliperama.contracts.game import Game, Option
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.settings import (
    ARENA_MINUTES,
    BEST_OF,
    MAX_ENTRANTS,
    MAX_NAME_LENGTH,
    MAX_SWISS_ROUNDS,
    NO_SHOW_S,
    EntryMode,
    TournamentFormat,
    TournamentSettings,
)
from fliperama.frontend.errors import explain
from fliperama.web.fields import number_between
from fliperama.web.material import material_choices
from fliperama.web.material_field import OptionField
from fliperama.web.tournaments import labels

FIELD_ERRORS = {
    "name": _("Give it a name with some letters or digits in it."),
    "size": _("More than that have entered. Raise the limit, or remove some entrants first."),
    "entry": _("A party has nicknames in place of players. Remove the entrants to change this."),
    "starts_at": _("Choose a time in the coming year, or leave this empty."),
    "is_rated": _("A rated match has no assists. Untick this, or turn them off."),
    "format": _("An arena has no AI entrants. Remove them to change this."),
    "teams": _("Give 2 to 8 different names, of up to 24 characters each, or none."),
    "items": _("A night has at most 20 items."),
}
DEFAULT_ERROR = _("This does not fit the other settings. Choose again.")


def _choices(labels: Mapping[Any, str]) -> list[tuple[Any, Any]]:
    return [(value, _(label)) for value, label in labels.items()]


def _duel_options(game: Game[Any]) -> dict[str, Option]:
    """The options of the game's duel, by the name of each one's field."""
    return {f"{game.id}-{o.id}": o for o in game.duel.options if not o.is_earned}


def settings_for(material: MaterialRef) -> TournamentSettings:
    """Return the form's initial settings for a GM who comes from the page of some material."""
    game, option = next(
        (game, mode.material_option)
        for game in games().values()
        for mode in game.modes
        if mode.seats == 2 and mode.material_option
    )
    return TournamentSettings(
        name="",
        game=game.id,
        options={option.id: material.id},
        format=TournamentFormat.SINGLE,
        material=material,
    )


def show_refusal(form: forms.Form, refusal: Refusal) -> None:
    """Shows the service's objection, beside the field that it names if it names one."""
    if refusal.reason is Reason.BAD_PLAN:
        field = refusal.detail if refusal.detail in form.fields else None
        form.add_error(field, FIELD_ERRORS.get(refusal.detail, DEFAULT_ERROR))
    else:
        form.add_error(None, explain(refusal)[1])


class PlayForm(forms.Form):
    """What is played, and in which format. A night's item asks for little more."""

    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH)
    game = forms.ChoiceField(label=_("Game"))
    format = forms.ChoiceField(label=_("Format"), choices=_choices(labels.FORMATS))
    best_of = forms.TypedChoiceField(
        label=_("Best of"), choices=[(count, count) for count in BEST_OF], coerce=int
    )
    has_third_place = forms.BooleanField(label=_("Play for third place"), required=False)
    swiss_rounds = number_between(
        0,
        MAX_SWISS_ROUNDS,
        label=_("Rounds"),
        help_text=_("Leave it empty for just enough rounds to find a winner."),
        required=False,
    )
    minutes = number_between(ARENA_MINUTES[0], ARENA_MINUTES[-1], label=_("Minutes"))
    teams = forms.CharField(
        label=_("Teams"),
        help_text=_("Optional. Their names, with commas between them."),
        max_length=1000,
        required=False,
    )
    team_best = number_between(1, MAX_ENTRANTS, label=_("Scores that count for a team"))
    no_show_s = number_between(
        NO_SHOW_S[0],
        NO_SHOW_S[-1],
        label=_("Seconds to press Ready"),
        help_text=_("Whoever takes longer forfeits the series."),
    )
    is_rated = forms.BooleanField(label=_("Matches count for ratings"), required=False)

    def __init__(
        self,
        posted: QueryDict | None,
        before: TournamentSettings | None = None,
        offered: Sequence[MaterialRef] = (),
    ) -> None:
        self._before = before or TournamentSettings(
            name="", game="", options={}, format=TournamentFormat.SINGLE
        )
        initial = msgspec.structs.asdict(self._before)
        initial["swiss_rounds"] = self._before.swiss_rounds or None
        initial["teams"] = ", ".join(self._before.teams)
        super().__init__(posted, initial=initial)
        self._games = {g.id: g for g in games().values() if any(m.seats == 2 for m in g.modes)}
        titles = [(game.id, game.title) for game in self._games.values()]
        self.fields["game"] = forms.ChoiceField(label=_("Game"), choices=titles)
        offered = [*offered, *filter(None, [self._before.material])]
        for game in self._games.values():
            is_kept = game.id == self._before.game and self._before.name
            chosen = self._before.options if game.id == self._before.game else {}
            chosen = chosen if is_kept else game.duel.suggestions | chosen
            for name, option in _duel_options(game).items():
                library = material_choices(option, offered)
                groups = [(_("From the library"), library)] if library else []
                self.fields[name] = OptionField(
                    game,
                    option,
                    label=_(option.label),
                    choices=_choices(option.choices) + groups,
                    widget=forms.Select({"class": "yields"} if option.yields_to_material else {}),
                    initial=chosen.get(option.id, option.default),
                    required=False,
                )

    def options_by_game(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(game.id, [self[n] for n in _duel_options(game)]) for game in self._games.values()]

    def clean(self) -> None:
        chosen, before = self.cleaned_data, self._before
        if chosen.get("format") != TournamentFormat.SWISS:
            self._hide(swiss_rounds=0)
        if chosen.get("format") == TournamentFormat.ARENA:
            self._hide(best_of=1, no_show_s=before.no_show_s, needs_check_in=False)
        else:
            self._hide(minutes=before.minutes, teams="", team_best=before.team_best)

    def settings(self) -> TournamentSettings:
        chosen = self.cleaned_data
        offered = _duel_options(self._games[chosen["game"]])
        rest = {
            "options": {o.id: chosen[name] for name, o in offered.items() if chosen[name] != ""},
            "swiss_rounds": chosen["swiss_rounds"] or 0,
            "teams": [name for name in re.split("[,;]", chosen["teams"]) if name.strip()],
        }
        return msgspec.convert(chosen | rest, TournamentSettings)

    def _hide(self, **values: object) -> None:
        """The page hides these fields, so whatever they hold gives way to these values."""
        for name in values:
            self.errors.pop(name, None)
        self.cleaned_data |= values


class TournamentForm(PlayForm):
    entry = forms.ChoiceField(label=_("Entry"), choices=_choices(labels.ENTRIES))
    size = number_between(2, MAX_ENTRANTS, label=_("Maximum entrants"))
    seeding = forms.ChoiceField(label=_("Seeding"), choices=_choices(labels.SEEDINGS))
    starts_at = forms.DateTimeField(
        label=_("Start time"),
        help_text=_("Leave it empty to start when you say."),
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        required=False,
    )
    # The browser says how far its clock is ahead of UTC at the start time.
    offset_minutes = forms.IntegerField(
        min_value=-24 * 60, max_value=24 * 60, widget=forms.HiddenInput, required=False
    )
    needs_check_in = forms.BooleanField(label=_("Entrants must check in"), required=False)

    def clean(self) -> None:
        super().clean()
        chosen = self.cleaned_data
        if chosen.get("entry") == EntryMode.PARTY:
            self._hide(no_show_s=self._before.no_show_s, needs_check_in=False, is_rated=False)
            if chosen.get("format") == TournamentFormat.ARENA:
                self.add_error("entry", _("An arena needs a device for each player."))
        size = chosen.get("size", MAX_ENTRANTS)
        if (chosen.get("swiss_rounds") or 0) > size - 1 + size % 2:
            self.add_error("swiss_rounds", _("So few entrants would run out of new opponents."))
        if chosen.get("starts_at"):
            self._convert_start_to_utc(chosen["starts_at"])

    def _convert_start_to_utc(self, typed: datetime) -> None:
        if "offset_minutes" in self.errors or abs(typed.year - timezone.now().year) > 2:
            self.add_error("starts_at", FIELD_ERRORS["starts_at"])
            return
        start = typed.astimezone(UTC) - timedelta(minutes=self.cleaned_data["offset_minutes"] or 0)
        before = self._before.starts_at
        is_unchanged = before and start == before.replace(second=0, microsecond=0)
        self.cleaned_data["starts_at"] = before if is_unchanged else start
