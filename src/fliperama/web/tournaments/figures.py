"""A game's figures over all of an entrant's matches."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from fliperama.contracts.game import Figure
from fliperama.web.tournaments.display import TournamentDisplay


@dataclass(frozen=True)
class FigureValues:
    """One figure, with its value in each match."""

    figure: Figure
    values: list[int]

    @property
    def total(self) -> Decimal | None:
        is_count = self.values and self.figure.over_matches == "total"
        return self.figure.shown(sum(self.values)) if is_count else None

    @property
    def mean(self) -> Decimal | None:
        count = len(self.values)
        return round(self.figure.shown(sum(self.values)) / count, 1) if count else None

    @property
    def highest(self) -> Decimal | None:
        return self.figure.shown(max(self.values)) if self.values else None

    @property
    def overall(self) -> Decimal | None:
        return {"total": self.total, "mean": self.mean}.get(self.figure.over_matches, self.highest)


def by_entrant(display: TournamentDisplay) -> dict[int, list[FigureValues]]:
    played: dict[int | None, list[dict[str, int]]] = defaultdict(list)
    for series in display.info.series:
        for match in series.matches:
            for side, figures in zip(series.sides, match.figures, strict=False):
                played[side.entrant_id].append(figures)
    return {
        entrant_id: [
            FigureValues(f, [match[f.id] for match in played[entrant_id] if f.id in match])
            for f in display.game.figures
        ]
        for entrant_id in display.entrants
    }
