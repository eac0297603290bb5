"""What a game remembers of a player between matches. `stats` stores it without looking inside."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from fliperama.contracts.material import MaterialRef

Progress = dict[str, int]
DAYS = range(10**6)


def day_of(moment: datetime) -> int:
    """Days since 1970, in UTC, so that the whole arcade has the same one."""
    return int(moment.timestamp()) // (24 * 60 * 60)


@dataclass(frozen=True)
class Play:
    """One seat's part in a finished match."""

    mode: str
    options: Mapping[str, int]
    rank: int
    figures: Mapping[str, int]
    material: MaterialRef | None = None


@dataclass(frozen=True)
class Report:
    """What the end screen says beyond the figures."""

    headline: str = ""
    """If set, this is shown in place of "NAME wins"."""
    facts: Mapping[str, object] = field(default_factory=dict)
    """The context for the game's `report.html`."""


class Career:
    """Pure functions of a player's progress. This base class remembers nothing."""

    def admit(self, progress: Progress, mode: str, options: dict[str, int]) -> dict[str, int]:
        """The options with what the player has earned filled in. Refuses what is still locked."""
        return options

    def briefing(self, mode: str, options: Mapping[str, int]) -> Mapping[str, object]:
        """What the game's templates for a match's page may say of it, as `briefing`."""
        return {}

    def record(self, progress: Progress, play: Play) -> Progress:
        """The progress after a play. Plays may be recorded in any order."""
        return progress

    def report(self, progress: Progress, play: Play) -> Report:
        """The end screen's report. `progress` may or may not include the play yet."""
        return Report()

    def catalogue(self, progress: Progress) -> Mapping[str, object]:
        """What the game's `picker.js` needs besides the provider's material, as JSON values."""
        return {}

    def daily(self, progress: Progress, day: int) -> Mapping[str, object]:
        """What the game's `hub.html` shows of that day's contest."""
        return {}

    def overview(self, progress: Progress) -> Mapping[str, object]:
        """The context for the game's `cabinet.html` and `hub.html`."""
        return {}
