"""What a game gives the platform so that a whole room can play one match of it together.

A raid's clock stops for nobody, and its seats open during play. Its state is changed in place,
because copying 200 seats for each input would make the cost grow with the square of the crowd.
It still follows from its inputs alone, taken in the order in which they arrived.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from fliperama.contracts.game import Figure, Input, Mode, Result, Setup
from fliperama.contracts.material import MaterialRef

MAX_SEATS = 256
ROOM = -1
"""The seat of the inputs that stand for calls of `Fight.settle`."""
LEAVE, REMOVE = -1, -2
"""Input values: the player steps out until they enter again, or is put out by the host."""


class Fight(Protocol):
    """One raid in progress. Time is in milliseconds, and views are whatever msgspec can encode."""

    def take(self, move: Input) -> None:
        """Apply an input. Each seat's come in order, and a new seat has the next number."""

    def settle(self, time: int) -> object:
        """Decide what the room has done together by now. Returns a frame for the screens."""

    def summary(self) -> object:
        """The little that every phone is told about the room."""

    def news_for(self, seat: int) -> object:
        """The little that one phone is told about itself, as of the last `settle`."""

    def seat_view(self, seat: int) -> object:
        """All that a phone needs to carry on in this seat."""

    def frontier(self, seat: int) -> int:
        """The time of the seat's last input."""

    def result(self) -> Result | None:
        """None until it is over. Each seat's figures include `won`, `grade` and `team`.

        A team is 0 if there are none, and otherwise has a `team_score`.
        """

    def absentees(self) -> tuple[int, ...]:
        """The seats that took no part, or were removed."""

    def save(self) -> bytes:
        """The state as JSON, for `Raid.start` to restore."""


@dataclass(frozen=True)
class Raid:
    """A game's raid mode. Its pages are `raid/phone` and `raid/screen`, as `.js` and `.html`."""

    mode: Mode
    """It has no seats of its own, and is not among the game's modes."""
    figures: tuple[Figure, ...]
    grades: tuple[str, ...]
    """What each value of the `grade` figure is called."""
    teams: tuple[str, ...]
    input_values: range
    later_options: dict[str, int]
    """What changes from the second round on, such as leaving an introduction out."""
    furnish: Callable[[dict[str, int], tuple[MaterialRef, bytes] | None], object]
    """Builds the material from the options and, if they choose one, a provider's material."""
    start: Callable[[Setup, int, bytes | None], Fight]
    """From a setup, a seed and any saved state. Raises `ValueError` if the material is damaged."""


def max_inputs(time: int) -> int:
    """The most inputs that a seat may have sent by this time. `raid/client.js` keeps to it."""
    return 256 + 30 * time // 1000


def play_through(fight: Fight, inputs: Iterable[Input]) -> list[object]:
    """Apply a replay's inputs. Returns the frames that the screens were sent."""
    frames = []
    for move in inputs:
        if move.seat == ROOM:
            frames.append(fight.settle(move.time))
        else:
            fight.take(move)
    return frames
