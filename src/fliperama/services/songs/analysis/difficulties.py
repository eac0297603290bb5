"""How dense each automatic chart is, and how much it asks of two thumbs."""

from dataclasses import dataclass

ATTACK_ROOM_MS = 260
"""No note or hold is this close to an attack."""


@dataclass(frozen=True)
class Difficulty:
    name: str
    notes_per_second: float
    apart_ms: int
    double_share: float
    """The share of its note times that are doubles."""
    doubles_apart_ms: int
    strictness: float
    """How much a strong place in the bar counts against a strong sound."""
    double_room_ms: int = 200
    """No other note is this close to a double."""
    recovery_ms: int = 280
    """No lane repeats sooner."""
    one_thumb_ms: int | None = None
    """How close the notes during a hold may be. With `None`, there are none."""


DIFFICULTIES = (
    Difficulty("easy", 1.2, 350, 0.06, 1800, 2.5),
    Difficulty("medium", 2.45, 160, 0.11, 900, 1.8),
    Difficulty("hard", 3.9, 105, 0.16, 400, 1.3, one_thumb_ms=280),
    Difficulty("expert", 5.3, 75, 0.18, 300, 1.1, 150, recovery_ms=200, one_thumb_ms=200),
)
