"""A mode's options as form fields, and back."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from fliperama.contracts.game import Game, Mode
from fliperama.contracts.messages import Reason, Refusal


def option_fields(
    game: Game[Any], mode: Mode, chosen: Mapping[str, int]
) -> list[dict[str, object]]:
    return [
        {
            "id": f"{game.id}-{mode.id}-{option.id}",
            "name": option.id,
            "label": _(option.label),
            "choices": [(value, _(label)) for value, label in option.choices.items()],
            "value": chosen.get(option.id, option.default),
        }
        for option in mode.options
        if not option.is_earned
    ]


def posted_options(mode: Mode, form: QueryDict) -> dict[str, int]:
    try:
        return {
            option.id: int(str(form[option.id])) for option in mode.options if option.id in form
        }
    except ValueError:
        raise Refusal(Reason.BAD_OPTIONS) from None
