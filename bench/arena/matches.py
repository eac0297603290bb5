"""The matches as their players saw them, with no help from the arcade's record."""

import re
from dataclasses import dataclass, field

from bench.guests.observations import Observations

FRAME = re.compile(r"/m/([\w-]+)/\?framed")
OPPOSITES = {"won": "lost", "lost": "won", "drew": "drew", "cancelled": "cancelled"}


@dataclass
class SeenMatch:
    id: str
    counted_in_at: dict[str, float] = field(default_factory=dict)
    """By visitor, for those who saw it begin."""
    verdicts: set[tuple[str, str]] = field(default_factory=set)
    """Each visitor, with what their court or their result panel said of them."""
    ended_at: float | None = None
    """When either player first saw that it was over."""
    closed_at: float = 0
    """When the last frame that showed it closed."""

    @property
    def began_at(self) -> float:
        return min(self.counted_in_at.values())

    @property
    def is_cancelled(self) -> bool:
        return any(verdict == "cancelled" for _, verdict in self.verdicts)

    def outcomes_of(self, visitor: str) -> set[str]:
        """By their own sight and their opponent's. There is one, unless none saw or they differ."""
        return {
            verdict if who == visitor else OPPOSITES.get(verdict, verdict)
            for who, verdict in self.verdicts
        }


def played(seen: Observations) -> list[SeenMatch]:
    """The matches that began, in that order, without the warm-ups."""
    matches: dict[str, SeenMatch] = {}
    warm_ups = set()
    for load in seen.loads:
        if not (found := FRAME.fullmatch(load.path)):
            continue
        match = matches.setdefault(found[1], SeenMatch(found[1]))
        match.closed_at = max(match.closed_at, load.closed_at)
        for kind, subject, at in load.events:
            if kind == "warm-up":
                warm_ups.add(match.id)
            if kind == "running":
                match.counted_in_at.setdefault(load.visitor, at)
            if kind in ("score", "verdict"):
                match.verdicts.add((load.visitor, subject))
            if kind in ("score", "verdict", "end"):
                match.ended_at = min(at, match.ended_at or at)
    begun = [each for each in matches.values() if each.counted_in_at and each.id not in warm_ups]
    return sorted(begun, key=lambda match: match.began_at)
