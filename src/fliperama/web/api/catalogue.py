"""What a program asks first: who it is, who others are, and what there is to play."""

from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts import game as contract
from fliperama.contracts.accounts import ChooseName, FindPlayer, SetExtensions
from fliperama.contracts.catalogue import games
from fliperama.frontend.visitors import WebRequest
from fliperama.web.api.schemas import (
    Player,
    PlayerLookup,
    ReplySchema,
    RequestSchema,
    SingleLine,
    TokenRequest,
)

router = Router(tags=["Arcade"])
Extension = Annotated[str, Field(pattern=r"^[a-z0-9_]{1,40}$")]


class Me(Player):
    role: Literal["spectator", "player", "gm", "admin"]


class Option(ReplySchema):
    id: str
    label: str
    choices: dict[int, str]
    """Labels by value."""
    default: int


class Mode(ReplySchema):
    id: str
    label: str
    teams: list[int]
    """The team of each seat."""
    options: list[Option]


class Game(ReplySchema):
    id: str
    title: str
    rules_version: int
    units_per_second: int
    """The unit of the times on a match's socket."""
    modes: list[Mode]
    ai_levels: list[str]


class DisplayName(RequestSchema):
    display_name: SingleLine
    """Up to 60 characters. With an empty one, you go by your unique name."""


class Extensions(RequestSchema):
    extensions: Annotated[list[Extension], Field(max_length=100)]


@router.get("/me", response=Me)
def get_me(request: TokenRequest) -> Me:
    """The owner of the token."""
    actor = request.actor
    names = {"name": actor.unique_name, "display_name": actor.name}
    return Me.of(actor, id=actor.player_id, role=actor.role.name.lower(), **names)


@router.put("/me/display-name", response=Player)
def choose_display_name(request: TokenRequest, body: DisplayName) -> Player:
    bus.ask(ChooseName(request.actor, body.display_name))
    return PlayerLookup([request.actor.player_id]).player(request.actor.player_id)


@router.put("/me/extensions", response={204: None})
def set_extensions(request: TokenRequest, body: Extensions) -> None:
    """For a bot account: all the extensions of the games' rules that it can play, such as `arcade`.

    It is kept out of rooms and events that have any other.
    """
    bus.ask(SetExtensions(request.actor, frozenset(body.extensions)))


@router.get("/players", response=Player, auth=None)
def find_player(request: WebRequest, name: SingleLine) -> Player:
    """The player who has this name, in any letter case."""
    player_id = bus.ask(FindPlayer(name))
    return PlayerLookup([player_id]).player(player_id)


@router.get("/games", response=list[Game], auth=None)
def list_games(request: WebRequest) -> list[Game]:
    """The installed games, with the modes and options that rooms and tournaments take."""
    return [_game(game) for game in games().values()]


def _game(game: contract.Game[Any]) -> Game:
    return Game(
        id=game.id,
        title=game.title,
        rules_version=game.rules_version,
        units_per_second=game.timing.units_per_second,
        modes=[_mode(mode) for mode in game.modes],
        ai_levels=list(game.bot_levels),
    )


def _mode(mode: contract.Mode) -> Mode:
    options = [_option(option) for option in mode.options if not option.is_earned]
    return Mode(id=mode.id, label=_(mode.label), teams=list(mode.teams), options=options)


def _option(option: contract.Option) -> Option:
    choices = {value: _(label) for value, label in option.choices.items()}
    return Option(id=option.id, label=_(option.label), choices=choices, default=option.default)
