"""How pages name and offer material, and keep private material from people with only a link."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.utils.translation import gettext as _
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.game import Option
from fliperama.contracts.matches import MatchInfo
from fliperama.contracts.material import GetMaterial, ListMaterial, MaterialRef, MayViewMaterial
from fliperama.contracts.merging import players_in
from fliperama.contracts.messages import Reason, Refusal


def short_name(material: MaterialRef) -> str:
    return material.name or _(material.level)


def full_name(material: MaterialRef) -> str:
    return f"{material.title} · {short_name(material)}"


def material_on_offer(actor: Actor, owner_ids: Collection[UUID]) -> list[MaterialRef]:
    try:
        return bus.ask(ListMaterial(actor, frozenset(owner_ids)))
    except Refusal:  # While the provider is down, the game's own choices can still be played.
        return []


def material_choices(option: Option, offered: Sequence[MaterialRef]) -> list[tuple[int, str]]:
    """Values and labels for a select. Of two versions of one thing, the older is marked."""
    by_age = sorted(offered, key=lambda ref: ref.id)
    newest = {(ref.source_id, ref.name or ref.level): ref for ref in by_age}
    earlier = _("%(chart)s (earlier version)")
    labels = {ref.id: earlier % {"chart": full_name(ref)} for ref in offered}
    labels |= {ref.id: full_name(ref) for ref in newest.values()}
    return list(labels.items()) if option.material_ids else []


def require_material_access(actor: Actor | None, match: MatchInfo) -> None:
    """A match's players keep their access for good, and an event's material is public."""
    fixture = match.fixture
    if fixture.material is None or fixture.event:
        return
    has_played = actor is not None and actor.player_id in players_in(match)
    if not has_played and not bus.ask(MayViewMaterial(actor, fixture.material.source_id)):
        raise Refusal(Reason.NO_SUCH_MATERIAL)


def has_material_access(actor: Actor | None, match: MatchInfo) -> bool:
    """While the provider is down, the answer is no."""
    try:
        require_material_access(actor, match)
    except Refusal:
        return False
    return True


def is_unavailable(actor: Actor | None, material: MaterialRef) -> bool:
    """Whether it is known to be removed or no longer shared. An outage does not count."""
    try:
        bus.ask(GetMaterial(actor, material.id))
    except Refusal as refusal:
        return refusal.reason is Reason.NO_SUCH_MATERIAL
    return False


def with_material_hidden(match: MatchInfo) -> MatchInfo:
    """The match as a page may describe it to someone who has no access to its material."""
    material = match.fixture.material
    hidden = material and replace(material, title=_("Private or removed song"), name="", author="")
    return replace(match, fixture=replace(match.fixture, material=hidden))
