"""A form's field for an option that may choose material."""

from typing import Any

from django import forms

from fliperama.contracts.game import Game, Option
from fliperama.web.options import picker_of


class OptionField(forms.TypedChoiceField):
    """The game's picker can choose material that is not listed. The service checks the right."""

    def __init__(self, game: Game[Any], option: Option, **details: Any) -> None:
        super().__init__(coerce=int, **details)
        self._material_ids = option.material_ids
        if option.is_casual:
            self.widget.attrs["data-rated-with"] = option.default
        self.when = f"game {game.id}"
        """The conditions on which the page shows it."""
        if option.needs:
            self.when += ", {}-{} {}".format(game.id, *option.needs)
        self.picker = picker_of(game) if option.material_ids else ""

    def valid_value(self, value: Any) -> bool:
        is_id = value.isascii() and value.isdigit() and len(value) < 12
        return super().valid_value(value) or (is_id and int(value) in self._material_ids)
