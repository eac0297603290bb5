"""How a game analyses its finished matches: breakdowns, advice and leaderboard results.

`stats` stores and adds up what these functions return, without looking inside.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from math import sqrt

from msgspec import Struct

from fliperama.contracts.career import Play
from fliperama.contracts.material import MaterialRef

Tally = dict[str, int]
"""Counts that stay meaningful when several matches' are added together."""

MIN_TRIES = 20
MIN_Z = 1.96


class Moment(Struct, frozen=True, array_like=True):
    """The score at one point on a match's timeline."""

    ms: int
    scores: tuple[int, ...]
    """One score for each team."""


class Study(Struct, frozen=True):
    """The statistics that come from playing a replay through."""

    timeline: tuple[Moment, ...] = ()
    tallies: tuple[Tally, ...] = ()
    """One tally for each seat."""


@dataclass(frozen=True)
class Share:
    """A success rate: `part` successes in `whole` tries."""

    part: int
    whole: int

    @property
    def percent(self) -> Decimal | None:
        return round(Decimal(100 * self.part) / self.whole, 1) if self.whole else None

    @property
    def failed(self) -> int:
        """The failure rate, as a whole percentage."""
        return round(100 * (self.whole - self.part) / self.whole)

    @property
    def is_enough(self) -> bool:
        return self.whole >= MIN_TRIES

    def exceeds(self, other: "Share") -> bool:
        """Whether this rate is higher by more than luck explains.

        It is a two-proportion z-test at 95%, and both rates need enough tries.
        """
        if not (self.is_enough and other.is_enough):
            return False
        pooled = (self.part + other.part) / (self.whole + other.whole)
        error = sqrt(pooled * (1 - pooled) * (1 / self.whole + 1 / other.whole))
        return self.part / self.whole - other.part / other.whole > MIN_Z * error


@dataclass(frozen=True)
class Measure:
    """A success rate to report. It names the counts of a tally that are successes and failures."""

    id: str
    label: str
    successes: tuple[str, ...]
    failures: tuple[str, ...]
    is_charted: bool = False

    def of(self, tally: Mapping[str, int]) -> Share:
        part = sum(tally.get(key, 0) for key in self.successes)
        return Share(part, part + sum(tally.get(key, 0) for key in self.failures))


@dataclass(frozen=True)
class Breakdown:
    """A table of counts, drawn as a stacked bar for each row. The last part is the failures."""

    id: str
    title: str
    heading: str
    """The heading of the column that names the rows."""
    parts: Mapping[str, str]
    """Labels by id."""
    rows: Mapping[str, Sequence[int | None]]
    """By label: a count for each part, then a value for each extra."""
    extras: Mapping[str, str] = field(default_factory=dict)
    """Labels by id, of columns that are not drawn."""
    note: str = ""


@dataclass(frozen=True)
class Tip:
    """One piece of advice on what to practise."""

    text: str
    """The text has a `%(name)s` placeholder for each of the values."""
    values: Mapping[str, int]


@dataclass(frozen=True)
class Board:
    """A leaderboard of each player's best result, which is called their mark."""

    id: str
    contest: str
    """The kind of contest, such as "Boss fight"."""
    subject: str
    """What is played, such as the title of its material."""
    level: str
    measure: str
    is_timed: bool
    """If true, a mark is in milliseconds and the lowest wins. Otherwise the highest wins."""
    variations: tuple[str, ...] = ()
    """What sets it apart from other boards of the same subject and level."""


class Analyst:
    """Pure functions that analyse a game's tallies. This base class adds nothing to its figures."""

    measures: tuple[Measure, ...] = ()
    boards: tuple[Board, ...] = ()

    def boards_of(self, material: MaterialRef) -> tuple[Board, ...]:
        return ()

    def find_board(self, board_id: str, material: MaterialRef | None) -> Board | None:
        """A game can have more boards than it lists, such as one for each day."""
        boards = self.boards_of(material) if material else self.boards
        return next((board for board in boards if board.id == board_id), None)

    def board_id_for(
        self, mode: str, options: Mapping[str, int], material: MaterialRef | None
    ) -> str | None:
        """The board that a play on these terms would go on, if any."""
        return None

    def breakdowns(self, tally: Tally) -> list[Breakdown]:
        return []

    def advice(self, tally: Tally) -> list[Tip]:
        """Tips on what to practise. There are none if the tally is too small to tell."""
        return []

    def marks(self, play: Play) -> dict[str, int]:
        """The play's leaderboard results, by board id."""
        return {}


def added(tallies: Iterable[Mapping[str, int]]) -> Tally:
    total: Counter[str] = Counter()
    for tally in tallies:
        total.update(tally)
    return dict(total)
