"""The numbers that an Arcade match is played by.

They are the match's material, so a replay keeps its own when these are tuned again.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from fliperama.contracts.game import Setup
from fliperama.games.pong.motion import HEIGHT

Power = Literal["big", "shield", "battery", "fog", "double"]
POWERS: tuple[Power, ...] = ("big", "shield", "battery", "fog", "double")

Length = Annotated[int, Meta(ge=0, le=HEIGHT)]
Small = Annotated[int, Meta(ge=0, le=100)]
Percent = Annotated[int, Meta(ge=100, le=300)]


class Court(Struct, frozen=True):
    id: str
    bumpers: Annotated[tuple[Length, ...], Meta(max_length=4)] = ()
    """The heights of the bumpers on the centre line."""
    gap: Annotated[int, Meta(ge=0, lt=HEIGHT)] = 0
    """If set, a wall stands on the centre line, with a moving gap of this height."""
    mouth: Length = 0
    """If set, each goal is only this high at the serve, and opens further with each return."""


class Terms(Struct, frozen=True, rename="camel"):
    courts: Annotated[tuple[Court, ...], Meta(min_length=1)]
    """The seed chooses one."""
    powers: tuple[Power, ...] = POWERS
    options: dict[str, int] = {}
    """What a mode that has no such options plays with."""
    rival: str = ""
    bend_percent: Small = 22
    """How much a slice adds to the ball's slope. With 0 there are no slices."""
    meter: Small = 3
    """How many returns pay for a smash. With 0 there are no smashes."""
    smash_percent: Percent = 280
    """A smash's speed, as a share of the rally's."""
    max_smash_percent: Percent = 155
    """The most that it can be, as a share of the rally's top speed."""
    wind_up_ticks: Small = 16
    """How long the ball is held before a smash. A counter holds it half as long."""
    counter_ticks: Small = 14
    counter_percent: Percent = 160
    """How long the paddle is for a counter."""
    power_every: Annotated[int, Meta(ge=1, le=100)] = 3
    """How many returns there are between two new power-ups."""
    power_radius: Length = 3_000
    big_percent: Percent = 150
    big_returns: Small = 5
    foggy_shots: Small = 3
    mouth_step: Length = 2_500


def terms_of(setup: Setup) -> Terms | None:
    """None under Classic rules. Raises `ValueError` if the material is damaged or missing."""
    if setup.material is None and "points" in setup.options and not setup.options.get("rules"):
        return None
    terms = msgspec.convert(setup.material, Terms)
    options = setup.options | terms.options
    is_playable = options.get("speed") in range(3) and options.get("points") in range(1, 22)
    if not is_playable or terms.options.keys() - {"points", "speed"}:
        raise ValueError("its options are out of range")
    return terms
