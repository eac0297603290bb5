"""Tells the end screen how the room's next match would differ from the one just played."""

from dataclasses import dataclass
from uuid import UUID

from django import template

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.lobby import RoomInfo
from fliperama.contracts.matches import GetMatch
from fliperama.contracts.messages import Refusal
from fliperama.web.material import is_unavailable
from fliperama.web.options import describe_options

register = template.Library()


@dataclass(frozen=True)
class RematchChanges:
    terms: list[str]
    has_lost_material: bool


@register.simple_tag
def changes_since(
    actor: Actor | None, room: RoomInfo, match_id: UUID | str
) -> RematchChanges | None:
    try:
        played = bus.ask(GetMatch(actor, UUID(str(match_id)))).fixture
    except (ValueError, Refusal):
        return None
    if played.room_code != room.code or played.options == room.options:
        return None
    mode = find_game(room.game).mode(room.mode)
    before = describe_options(mode, played.options, played.material)
    changed = [
        term for term in describe_options(mode, room.options, room.material) if term not in before
    ]
    is_lost = (
        played.material is not None
        and room.material is None
        and is_unavailable(actor, played.material)
    )
    return RematchChanges(changed, is_lost) if changed else None
