"""A tournament's material: choosing it, opening it to spectators, and losing it."""

import msgspec
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import consumes
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.material import (
    MaterialRef,
    MaterialRemoved,
    ShareMaterial,
    TournamentMaterialChosen,
)
from fliperama.contracts.tournaments import LogAction, TournamentPhase, TournamentSettings
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.models import UNFINISHED, Tournament


def resolve(
    actor: Actor, plan: TournamentSettings, current: MaterialRef | None = None
) -> TournamentSettings:
    """Fills in the reference to the material that the options choose."""
    material_id = find_game(plan.game).duel.material_id(plan.options)
    if material_id is None:
        return replace(plan, material=None)
    if not (current and current.id == material_id):
        current = bus.ask(ShareMaterial(actor, material_id, frozenset({actor.player_id})))
    return replace(plan, material=current)


def tell_provider(tournament: Tournament) -> None:
    """Anyone may watch a tournament, and so see its material, unless it has been cancelled."""
    shown = None if tournament.phase == TournamentPhase.CANCELLED else tournament.plan.material
    source_id = shown.source_id if shown else None
    bus.publish(TournamentMaterialChosen(tournament.code, tournament.revision, source_id))


@consumes(MaterialRemoved, "tournaments")
def drop_removed_material(event: MaterialRemoved) -> None:
    affected = Tournament.objects.select_for_update().filter(
        phase__in=UNFINISHED, settings__material__source_id=event.source_id
    )
    for tournament in affected.order_by("code"):
        drop(tournament)


def drop(tournament: Tournament) -> None:
    """The tournament goes on with the game's default material."""
    plan = tournament.plan
    options = find_game(plan.game).duel.without_material(plan.options)
    tournament.plan = replace(plan, options=options, material=None)
    tournament.settings = msgspec.to_builtins(tournament.plan)
    transactions.log(tournament, LogAction.MATERIAL_REMOVED)
    transactions.announce(tournament)
