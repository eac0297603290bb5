"""A mode's options as form fields and in words, and back from a form."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import QueryDict
from django.templatetags.static import static
from django.utils.translation import gettext as _

from fliperama.contracts.game import Game, Mode
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import Reason, Refusal
from fliperama.web.material import full_name, material_choices


def option_fields(
    game: Game[Any],
    mode: Mode,
    chosen: Mapping[str, int],
    offered: Sequence[MaterialRef] = (),
    has_fixed_material: bool = False,
) -> list[dict[str, object]]:
    """A form for one given piece of material has no fields for what that material decides."""
    return [
        {
            "id": f"{game.id}-{mode.id}-{option.id}",
            "name": option.id,
            "label": _(option.label),
            "choices": [(value, _(label)) for value, label in option.choices.items()],
            "material": material_choices(option, offered),
            "picker": picker_of(game) if option.material_ids else "",
            "yields": option.yields_to_material,
            "needs": option.needs,
            "value": chosen.get(option.id, option.default),
        }
        for option in mode.options
        if not option.is_earned
        if not (has_fixed_material and (option.material_ids or option.yields_to_material))
    ]


def picker_of(game: Game[Any]) -> str:
    """The address of the script with which a form's button chooses material, if there is one."""
    return static(f"games/{game.id}/picker.js") if game.has_picker else ""


def describe_options(
    mode: Mode, chosen: Mapping[str, int], material: MaterialRef | None
) -> list[str]:
    said = []
    for option in mode.options:
        if material and option.material_ids:
            # A raid, which has no seats of its own, offers all of a source's material.
            said.append(
                f"{_(option.label)}: {full_name(material) if mode.seats else material.title}"
            )
        elif not option.is_earned and not (material and option.yields_to_material):
            label = option.choices.get(chosen.get(option.id, -1))
            said += [f"{_(option.label)}: {_(label)}"] if label else []
    return said


def posted_options(mode: Mode, form: QueryDict) -> dict[str, int]:
    try:
        return {
            option.id: int(str(form[option.id])) for option in mode.options if option.id in form
        }
    except ValueError:
        raise Refusal(Reason.BAD_OPTIONS) from None
