"""How long the host waits for a seat: its one-way delay, some slack, and a quota for hiccups."""

from fliperama.contracts.timelines import Timeline

SLACK_MS = 60
QUOTA_MS = 200
REFILL_PER_MS = 0.05


class LagAllowance:
    def __init__(self, timeline: Timeline) -> None:
        self._max_ms, self._is_rationed = timeline.timing.allowance_ms, timeline.rations_lag
        self._one_way_ms = 0
        self._full_at_ms = 0.0
        """The match time at which the quota is full again."""

    @property
    def one_way_ms(self) -> int:
        return self._one_way_ms

    def set_round_trip(self, round_trip_ms: int) -> None:
        self._one_way_ms = min(round_trip_ms // 2, self._max_ms)

    def ms(self, now_ms: float) -> float:
        """How late the seat's inputs may be at this match time."""
        if not self._is_rationed:
            return self._max_ms
        return min(self._max_ms, self._one_way_ms + SLACK_MS + self._quota_ms(now_ms))

    def charge(self, waited_ms: float, now_ms: float) -> None:
        """Take a wait for this seat out of its quota, less what its link's delay explains."""
        spent_ms = min(max(0, waited_ms - self._one_way_ms - SLACK_MS), self._quota_ms(now_ms))
        self._full_at_ms = max(self._full_at_ms, now_ms) + spent_ms / REFILL_PER_MS

    def _quota_ms(self, now_ms: float) -> float:
        return max(0, QUOTA_MS - max(0, self._full_at_ms - now_ms) * REFILL_PER_MS)
