"""What Arcade adds to the state of a match."""

from typing import Literal

from msgspec import Struct

from fliperama.games.pong.arcade.terms import Court, Power, Terms
from fliperama.games.pong.motion import Ball

Shot = Literal["serve", "return", "slice", "smash", "counter", "wall", "shield"]
Turn = Literal["slice", "bumper", "wall"]
SMASHES = ("smash", "counter")


class PowerUp(Struct, frozen=True):
    """A power-up that lies on the court."""

    power: Power
    x: int
    y: int


class Kit(Struct, frozen=True, rename="camel"):
    """What one seat has, and how often it has used each skill."""

    meter: int = 0
    presses: tuple[int, ...] = ()
    """The ticks of its presses since the ball last reached its line."""
    big_returns: int = 0
    foggy_shots: int = 0
    has_shield: bool = False
    has_double: bool = False
    slices: int = 0
    smashes: int = 0
    counters: int = 0
    power_ups: int = 0


class Flight(Struct, frozen=True, rename="camel"):
    """The ball's whole way from one crossing to the next. It is known when the ball is struck."""

    shot: Shot
    seat: int
    tick: int
    """When it was struck. A smash's first leg starts later."""
    speed: int
    """Its true speed. A leg's `speed` is the rally's, which a smash leaves as it is."""
    legs: tuple[Ball, ...]
    turns: tuple[Turn, ...] = ()
    """Why each leg after the first starts."""
    spin: int = 0
    """The way that a slice bends: -1 up, 1 down."""
    is_foggy: bool = False
    pickups: tuple[tuple[int, PowerUp], ...] = ()
    """The power-ups on its way, each with the tick at which the ball gets there."""
    kit: Kit | None = None
    """The seat's kit without those pickups, which a browser shows until then."""


class Arcade(Struct, frozen=True, rename="camel"):
    terms: Terms
    court: Court
    random: int
    kits: tuple[Kit, ...]
    flight: Flight
    last_flight: Flight
    power_ups: tuple[PowerUp, ...] = ()
    returns: int = 0
