"""A tournament's material: choosing it, opening it to spectators, and losing it."""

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
from fliperama.contracts.tournaments.settings import TournamentSettings
from fliperama.contracts.tournaments.state import LogAction, TournamentPhase
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.models import UNFINISHED, Tournament


def resolve(
    actor: Actor, settings: TournamentSettings, current: MaterialRef | None = None
) -> TournamentSettings:
    """Fills in the reference to the material that the options choose."""
    material_id = find_game(settings.game).duel.material_id(settings.options)
    if material_id is None:
        return replace(settings, material=None)
    if not (current and current.id == material_id):
        current = bus.ask(ShareMaterial(actor, material_id, frozenset({actor.player_id})))
    return replace(settings, material=current)


def tell_provider(tournament: Tournament) -> None:
    """Tell the provider which material spectators may now see: none, once it is cancelled."""
    shown = None if tournament.phase == TournamentPhase.CANCELLED else tournament.settings.material
    source_id = shown.source_id if shown else None
    bus.publish(TournamentMaterialChosen(tournament.code, tournament.revision, source_id))


@consumes(MaterialRemoved, "tournaments")
def drop_removed_material(event: MaterialRemoved) -> None:
    affected = Tournament.objects.select_for_update().filter(
        phase__in=UNFINISHED, settings_json__material__source_id=event.source_id
    )
    for tournament in affected.order_by("code"):
        drop(tournament)


def without_material(settings: TournamentSettings) -> TournamentSettings:
    options = find_game(settings.game).duel.without_material(settings.options)
    return replace(settings, options=options, material=None)


def drop(tournament: Tournament) -> None:
    """Switch the tournament to the game's default material."""
    tournament.set_settings(without_material(tournament.settings))
    transactions.log(tournament, LogAction.MATERIAL_REMOVED)
    transactions.save_and_push(tournament)
