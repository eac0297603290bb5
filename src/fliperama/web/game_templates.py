"""Finds the templates that a game may override."""

from typing import Any

from fliperama.contracts.game import Game

MATCH_PARTS = ("controls", "hud", "menu", "pads", "recap", "report")


def game_template(game: Game[Any], part: str) -> list[str]:
    """For `{% include %}`: the game's own template if it has one, else the plain one."""
    return [f"{game.id}/{part}.html", f"web/plain/{part}.html"]


def has_own_template(game: Game[Any], part: str) -> bool:
    return (game.folder / "templates" / game.id / f"{part}.html").is_file()
