"""Which cuts each player suffers, and when."""

from random import Random
from typing import Literal

from msgspec import Struct

Ending = Literal["resume", "relapse", "reset", "silent_reset", "reload"]
ENDINGS: tuple[Ending, ...] = ("resume", "reset", "reload", "resume", "silent_reset", "relapse")
DIRECTIONS = (("up", "down"), ("up", "down"), ("up",), ("down",))
MIN_STALL_MS, MAX_STALL_MS = 1_000, 20_000
RELAPSING_STALL_MS = (4_000, 7_000)
MAX_STALL_BEFORE_A_LOSS_MS = 3_000


class Cut(Struct, frozen=True, rename="camel"):
    """A stall, and then the link's recovery, a second stall of that length, or its loss."""

    delay: float
    """From 0, in the count-in, to 1. Each game's performer says what moment that is."""
    stall_ms: int
    directions: tuple[str, ...]
    ending: Ending


def plan_cuts(number: int, dice: Random) -> list[Cut]:
    """Two cuts for the player with this number. At most one of them is a long stall."""
    endings = ENDINGS[number % len(ENDINGS)], dice.choice(ENDINGS[1:3])
    cuts = [_cut(ending, dice) for ending in endings]
    dice.shuffle(cuts)
    return cuts


def _cut(ending: Ending, dice: Random) -> Cut:
    if ending == "resume":
        stall_ms = dice.randint(MIN_STALL_MS, MAX_STALL_MS)
    elif ending == "relapse":
        stall_ms = dice.randint(*RELAPSING_STALL_MS)
    else:
        stall_ms = dice.choice((0, dice.randint(0, MAX_STALL_BEFORE_A_LOSS_MS)))
    return Cut(max(0, dice.uniform(-0.2, 1)), stall_ms, dice.choice(DIRECTIONS), ending)
