"""What the bots saw of each match. Times are those of `time.monotonic`."""

import time
from dataclasses import dataclass, field

Score = tuple[int, ...]


@dataclass
class Stall:
    """One interruption of a match."""

    noticed_at: float
    resumed_at: float


@dataclass
class ObservedMatch:
    tournament: str | None = None
    players: set[str] = field(default_factory=set)
    shown: Score = (0, 0)
    """The highest score that either player was shown."""
    setbacks: list[tuple[Score, Score]] = field(default_factory=list)
    """A score that was shown, and a lower one that was shown after it."""
    finals: dict[str, Score] = field(default_factory=dict)
    """The final result that each player saw. It is empty for a cancelled match."""
    stalls: list[Stall] = field(default_factory=list)
    _runs_from: dict[str, float] = field(default_factory=dict)
    _has_run: bool = False
    _stalled_at: float | None = None

    @property
    def is_running(self) -> bool:
        """Whether the match is running for both players, and is past the count-in."""
        return len(self._runs_from) == 2 and max(self._runs_from.values()) <= time.monotonic()

    @property
    def is_stalled(self) -> bool:
        return self._stalled_at is not None

    def show(self, score: Score, floor: Score) -> None:
        if any(now < before for now, before in zip(score, floor, strict=True)):
            self.setbacks.append((floor, score))
        self.shown = tuple(map(max, self.shown, score))

    def run(self, player: str, moment: float) -> None:
        self._runs_from[player] = moment
        if len(self._runs_from) == 2:
            self._has_run = True
            self._resume(max(self._runs_from.values()))

    def halt(self, player: str) -> None:
        self._runs_from.pop(player, None)
        if self._has_run and not self.is_stalled:
            self._stalled_at = time.monotonic()

    def end(self) -> None:
        self._runs_from.clear()
        self._has_run = False
        self._resume(time.monotonic())

    def _resume(self, moment: float) -> None:
        if self._stalled_at is not None:
            self.stalls.append(Stall(self._stalled_at, moment))
        self._stalled_at = None
