"""How a match treats time: whose clock stops, and which stamps count.

`timeline_for` chooses a match's timeline once. Other code asks the timeline what to do, and never
which kind it is, so a new kind is one new class. A raid has a host of its own instead.
"""

from collections.abc import Collection

from fliperama.contracts.game import Timing

MIN_SILENCE_MS = 2_500
COUNT_IN_MS = 2_100


class Timeline:
    """What every kind of timeline must answer."""

    has_one_clock: bool
    """Whether all the seats stop and start together."""
    seats_play_apart: bool
    """Whether each seat has a run of its own, which ends by itself and is watched by itself."""
    decides_on_every_input: bool
    """Whether any input can lead to a decision. If not, decisions wait for the rules' next wake."""
    clamps_bad_stamps: bool
    """Whether a badly stamped input is moved to the nearest legal time. If not, it is dropped."""
    max_ahead_ms: int
    """How far ahead of the server's match time a stamp may be."""
    rations_lag: bool
    """Whether a late seat holds the others up, and so has only a quota of lateness."""
    takes_late_inputs: bool
    """Whether inputs that a lost link held back still count when they are sent again."""
    allows_pause: bool
    """Whether a player may stop their clock. Online, the pause is charged to their grace."""
    stops_for_slow_saves: bool
    """Whether play waits for each saved decision, so that the clock must stop if a save is slow."""
    first_count_in_ms = COUNT_IN_MS
    waits_without_deadline = False
    """Whether the referee waits for a seat's inputs however late they are."""

    def __init__(self, timing: Timing) -> None:
        self.timing = timing

    @property
    def silence_ms(self) -> int:
        """How long a player's link may be silent before it is closed."""
        return MIN_SILENCE_MS

    def resume_ms(self, clock_ms: float, reached_ms: Collection[float]) -> float:
        """Where a stopped clock starts again, given how far each of its players has got."""
        if self.takes_late_inputs:  # Nobody else has played on, so time can go back.
            return min(reached_ms, default=clock_ms)
        return max([clock_ms, *reached_ms])


class SharedTimeline(Timeline):
    """One clock, which waits for everyone, as in Pong."""

    has_one_clock = True
    seats_play_apart = False
    decides_on_every_input = False
    clamps_bad_stamps = True
    max_ahead_ms = 100
    rations_lag = True
    takes_late_inputs = False
    allows_pause = False
    stops_for_slow_saves = True
    first_count_in_ms = 300


class SoloSharedTimeline(SharedTimeline):
    """A shared timeline whose players are all on one socket, so that waiting wrongs nobody."""

    takes_late_inputs = True
    allows_pause = True
    waits_without_deadline = True


class SeparateTimeline(Timeline):
    """A clock for each seat, which stops only for that seat, as in Smasher.

    The stamp is itself what is judged, so even a lone player's must keep up with the clock.
    """

    has_one_clock = False
    seats_play_apart = True
    decides_on_every_input = True
    clamps_bad_stamps = False
    max_ahead_ms = 250  # More than on a shared timeline, since a stamp beyond it is lost.
    rations_lag = False
    takes_late_inputs = True
    allows_pause = True
    stops_for_slow_saves = False

    @property
    def silence_ms(self) -> int:
        """A stalled link holds nobody else up, so it gets most of the allowance to recover."""
        return max(MIN_SILENCE_MS, self.timing.allowance_ms - 2_000)


def timeline_for(timing: Timing, is_solo: bool = False) -> Timeline:
    """`is_solo` says that one socket plays all the seats that people have."""
    if not timing.shared:
        return SeparateTimeline(timing)
    return SoloSharedTimeline(timing) if is_solo else SharedTimeline(timing)
