"""Checks a fixture, and stores the match that it asks for."""

import secrets
from typing import Any

import msgspec

from fliperama.bus import blobs
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import SEEDS, Game, Mode
from fliperama.contracts.matches import Fixture
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.matches import store
from fliperama.services.matches.models import Match
from fliperama.services.matches.raids.store import tell_provider


def check(fixture: Fixture) -> None:
    game = find_game(fixture.game)
    mode = game.mode(fixture.mode)
    if (
        mode.checked_options(fixture.options) != fixture.options
        or mode.material_id(fixture.options) != (fixture.material.id if fixture.material else None)
        or mode.seats != len(fixture.occupants)
        or (mode.seats == 0) != (fixture.raid is not None)
        or not _has_known_ais(game, mode, fixture)
    ):
        raise Refusal(Reason.BAD_OPTIONS)


def _has_known_ais(game: Game[Any], mode: Mode, fixture: Fixture) -> bool:
    levels = [who.bot_level for who in fixture.occupants]
    if mode.rival:
        return levels == [None, mode.rival(fixture.options)]
    return all(who.player_id or who.bot_level in game.bot_levels for who in fixture.occupants)


def material_of(fixture: Fixture) -> bytes | None:
    """What the game makes of a provider's material. A raid's own is stored too, for its pages."""
    game, ref = find_game(fixture.game), fixture.material
    provided = (ref, _blob(ref)) if ref else None
    if fixture.raid:
        return msgspec.json.encode(game.require_raid().furnish(fixture.options, provided))
    if provided:
        return msgspec.json.encode(game.furnish_from(fixture.mode, fixture.options, *provided))
    return None


def create(fixture: Fixture, material: bytes | None) -> None:
    Match.objects.create(
        id=fixture.match_id,
        fixture=msgspec.json.encode(fixture),
        seed=secrets.randbelow(SEEDS) if fixture.seed is None else fixture.seed,
        material=material,
        is_unattended=not (fixture.raid or any(who.player_id for who in fixture.occupants)),
        expires_at=store.expiry(fixture),
    )
    tell_provider(fixture, is_over=False)


def _blob(material: MaterialRef) -> bytes:
    try:
        return blobs.get(material.digest)
    except FileNotFoundError:
        raise Refusal(Reason.NO_SUCH_MATERIAL) from None
