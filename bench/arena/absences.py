"""Chooses who comes late, rests or loses their link, and when."""

import random
from enum import StrEnum

from msgspec import Struct

ONE_IN = 5
GRACE_S = 30
"""How long a match waits for a player who has gone, by default."""
NO_SHOW_S = 20
"""Long enough to be paired after a result, and for that match to give up after its 10 s."""
RETURN_S = 25
"""Everyone is meant to be back this long before the bell, so that they can play again."""


class AbsenceKind(StrEnum):
    LATE = "late"
    REST = "rest"
    BRIEF_CUT = "brief cut"
    """In mid-match, which then goes on."""
    LONG_CUT = "long cut"
    """In mid-match, which is forfeited. The arena puts them to rest."""
    CUT_BETWEEN = "cut between matches"
    """As they look at a result. They miss their next match, and the arena puts them to rest."""


class Absence(Struct, frozen=True, rename="camel"):
    guest: int
    kind: AbsenceKind
    at_ms: float
    """After Start. A cut then waits for a match, or for a result."""
    length_ms: float


CUTS = (AbsenceKind.BRIEF_CUT, AbsenceKind.LONG_CUT, AbsenceKind.CUT_BETWEEN)
TURNS = (
    *(AbsenceKind.LATE, AbsenceKind.REST, AbsenceKind.BRIEF_CUT, AbsenceKind.LONG_CUT),
    *(AbsenceKind.LATE, AbsenceKind.REST, AbsenceKind.BRIEF_CUT, AbsenceKind.CUT_BETWEEN),
)


def choose(people: int, simulated: int, play_s: float, match_s: float) -> list[Absence]:
    """`match_s` is the longest that a match is expected to take. The choice is always the same."""
    dice = random.Random(1)
    lengths_s = {
        AbsenceKind.LATE: (0.0, 0.0),
        AbsenceKind.REST: (play_s / 10, play_s / 5),
        AbsenceKind.BRIEF_CUT: (2, 8),
        AbsenceKind.LONG_CUT: (GRACE_S + 3, GRACE_S + 3 + play_s / 20),
        AbsenceKind.CUT_BETWEEN: (NO_SHOW_S, NO_SHOW_S + play_s / 20),
    }
    absences = []
    for turn, guest in enumerate(dice.sample(range(simulated), people // ONE_IN)):
        kind = TURNS[turn % len(TURNS)]
        length_s = dice.uniform(*lengths_s[kind])
        awaits_result = kind in (AbsenceKind.REST, AbsenceKind.CUT_BETWEEN)
        latest_s = play_s - RETURN_S - length_s - match_s * awaits_result
        at_s = dice.uniform(2, max(2, latest_s))
        absences.append(Absence(guest, kind, 1000 * at_s, 1000 * length_s))
    return absences
