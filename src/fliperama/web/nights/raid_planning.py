"""The form in which a GM adds a raid to a night, or changes one."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game, games
from fliperama.contracts.tournaments.nights import MAX_RAID_ROUNDS, RaidPlan, RaidRound
from fliperama.contracts.tournaments.settings import MAX_NAME_LENGTH
from fliperama.web.material_field import OptionField
from fliperama.web.raids.fields import sources_on_offer


def default_raid() -> RaidPlan | None:
    """One round of the first game that has a raid."""
    game = next((game for game in games().values() if game.raid), None)
    return RaidPlan(_("The raid"), game.id, (RaidRound({}),)) if game else None


class RaidForm(forms.Form):
    """Each round has its own material. The other options hold for all."""

    name = forms.CharField(label=gettext_lazy("Name"), max_length=MAX_NAME_LENGTH)

    def __init__(self, posted: QueryDict | None, gm: Actor, before: RaidPlan) -> None:
        super().__init__(posted, initial={"name": before.name})
        game = find_game(before.game)
        self._game, mode = game.id, game.require_raid().mode
        self._varied = mode.material_option or mode.options[0]
        self._shared = [option for option in mode.options if option is not self._varied]
        chosen = [each.material for each in before.rounds if each.material]
        offered = [(value, _(label)) for value, label in self._varied.choices.items()]
        offered += [(ref.id, ref.title) for ref in sources_on_offer(gm, chosen)]
        for number in range(MAX_RAID_ROUNDS):
            label = f"{_(self._varied.label)} {number + 1}"
            choices: list[Any] = [("", _("None"))] * bool(number) + offered
            self.fields[f"round_{number}"] = OptionField(
                game,
                self._varied,
                label=label,
                choices=choices,
                empty_value=None,
                required=not number,
            )
        for number, each in enumerate(before.rounds):
            self.initial[f"round_{number}"] = each.options.get(self._varied.id)
        for option in self._shared:
            labels = [(value, _(label)) for value, label in option.choices.items()]
            self.fields[option.id] = OptionField(
                game, option, label=_(option.label), choices=labels
            )
            self.initial[option.id] = before.rounds[0].options.get(option.id, option.default)

    def plan(self) -> RaidPlan:
        chosen = self.cleaned_data
        shared = {option.id: chosen[option.id] for option in self._shared}
        values = (chosen[f"round_{number}"] for number in range(MAX_RAID_ROUNDS))
        rounds = (RaidRound(shared | {self._varied.id: v}) for v in values if v is not None)
        return RaidPlan(chosen["name"], self._game, tuple(rounds))
