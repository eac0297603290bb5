"""The installed games, found through the `fliperama.games` entry point group."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from fliperama.contracts.game import Game
from fliperama.contracts.messages import Reason, Refusal


@cache
def games() -> dict[str, Game[Any]]:
    found = [entry.load() for entry in entry_points(group="fliperama.games")]
    return {game.id: game for game in sorted(found, key=lambda game: game.id)}


def find_game(game_id: str) -> Game[Any]:
    try:
        return games()[game_id]
    except KeyError:
        raise Refusal(Reason.NO_SUCH_GAME) from None
