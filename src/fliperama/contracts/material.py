"""Material is what a match is played on, such as a chart or a court.

The platform carries only a reference to it. One service, the provider, stores the material and
answers the requests below. Only the provider and the game know what is inside.
"""

from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Event, IdempotentRequest


class MaterialRef(Struct, frozen=True):
    """Identifies one version of one piece of material. Only its title ever changes."""

    id: int
    """The value that chooses it in an option whose `material_ids` hold it."""
    source_id: int
    """The upload that it is part of. Access is granted, and material removed, by source."""
    title: str
    """The source's title."""
    name: str
    """Its author's name for it within the source. If this is empty, pages show `level`."""
    level: str
    """How hard it is, as English text that pages translate."""
    author: str
    digest: str
    """The hash of the blob that holds it."""
    details: dict[str, int | str]
    """Whatever else the provider tells the game."""


class ListMaterial(IdempotentRequest[list[MaterialRef]], frozen=True):
    """The newest choices to offer: public material, and the private material of these owners."""

    actor: Actor
    owner_ids: frozenset[UUID]


class GetMaterial(IdempotentRequest[MaterialRef], frozen=True):
    """For the actor's own use. Refuses material that they may not see."""

    actor: Actor | None
    material_id: int


class ShareMaterial(IdempotentRequest[MaterialRef], frozen=True):
    """For a room or a tournament. Refuses private material unless one of `owner_ids` owns it."""

    actor: Actor
    material_id: int
    owner_ids: frozenset[UUID]


class MayViewMaterial(IdempotentRequest[bool], frozen=True):
    """A removed source may have been private, so only an admin may still view it."""

    actor: Actor | None
    source_id: int


class TournamentMaterialChosen(Event, frozen=True):
    """Opens a source to a tournament's spectators, or a raid's. The highest revision holds."""

    code: str
    revision: int
    source_id: int | None


class MaterialRemoved(Event, frozen=True):
    source_id: int
