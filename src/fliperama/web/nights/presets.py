"""The programmes that a GM can start from. They use whichever games are installed."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from msgspec.structs import replace

from fliperama.contracts.catalogue import games
from fliperama.contracts.game import Game
from fliperama.contracts.tournaments.nights import ItemPlan, TournamentPlan
from fliperama.contracts.tournaments.settings import TournamentFormat, TournamentSettings
from fliperama.web.nights.labels import default_name

NO_SHOW_S = 45
"""Everyone is in the room, and their phone is on the night's page."""


class Preset(NamedTuple):
    title: str
    items: tuple[ItemPlan, ...]


def presets() -> dict[str, Preset]:
    duels = [game for game in games().values() if any(mode.seats == 2 for mode in game.modes)]
    first, second = duels[0], duels[1 % len(duels)]
    teams = (_("Cyan"), _("Magenta"), _("Amber"))
    return {
        "lesson": Preset(
            _("A 45-minute lesson"), (_arena(first, 15), _arena(second, 15), _final(first, 4))
        ),
        "club": Preset(
            _("A club evening"),
            (
                _arena(first, 25, is_rated=True),
                _arena(second, 25, is_rated=True),
                _item(_("Swiss"), first, TournamentFormat.SWISS, swiss_rounds=4, is_rated=True),
                _final(first, 8, best_of=3, is_rated=True),
            ),
        ),
        "party": Preset(
            _("A party"),
            (_arena(first, 10, teams=teams), _arena(second, 10, teams=teams), _final(first, 2)),
        ),
    }


def _arena(game: Game[Any], minutes: int, **terms: Any) -> TournamentPlan:
    settings = _item("", game, TournamentFormat.ARENA, minutes=minutes, **terms).settings
    return TournamentPlan(replace(settings, name=default_name(settings)))


def _final(game: Game[Any], top: int, **terms: Any) -> ItemPlan:
    return TournamentPlan(
        _item(_("The final"), game, TournamentFormat.SINGLE, **terms).settings, top
    )


def _item(name: str, game: Game[Any], kind: TournamentFormat, **terms: Any) -> TournamentPlan:
    terms = {"is_rated": False, "no_show_s": NO_SHOW_S, **terms}
    return TournamentPlan(
        TournamentSettings(name=name, game=game.id, options={}, format=kind, **terms)
    )
