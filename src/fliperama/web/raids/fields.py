"""The fields of the forms that choose what a raid plays."""

from collections.abc import Mapping, Sequence
from typing import Any

from fliperama.contracts.accounts import Actor
from fliperama.contracts.game import Game
from fliperama.contracts.material import MaterialRef
from fliperama.web.material import material_on_offer
from fliperama.web.options import option_fields


def sources_on_offer(actor: Actor | None, chosen: Sequence[MaterialRef] = ()) -> list[MaterialRef]:
    """One piece of material for each source, since a raid offers all of a source's at once."""
    offered = material_on_offer(actor, [actor.player_id]) if actor else []
    return list({ref.source_id: ref for ref in (*offered, *chosen)}.values())


def raid_fields(
    game: Game[Any], chosen: Mapping[str, int], sources: Sequence[MaterialRef]
) -> list[dict[str, object]]:
    fields = option_fields(game, game.require_raid().mode, chosen, sources)
    titles = [(ref.id, ref.title) for ref in sources]
    return [field | {"material": titles} if field["material"] else field for field in fields]
