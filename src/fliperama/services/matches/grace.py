"""How long an online match waits for each seat, and the record of who was away."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from fliperama.contracts.matches import Disconnection

ABSENCES_PER_MATCH = 2
"""A seat may be away for this many times the grace in all, so it cannot stall a match for good."""
COST_OF_LEAVING_MS = 2_000
"""Each absence is charged this much extra, since the others also wait through the count-in."""
ARRIVAL_MS = 30_000
"""However short the grace, a player who has yet to come gets this long to load the game."""
MAX_RECORDED = 200


class GracePeriods:
    def __init__(
        self, grace_ms: int, spent_ms: Sequence[float], record: Sequence[Disconnection] = ()
    ) -> None:
        self.record = list(record)
        self._grace_ms = grace_ms
        self._spent_ms = list(spent_ms)
        self._away_since: dict[int, float] = {}
        self._seen: set[int] = set()
        self._connect_within_ms: dict[int, int] = {}

    @property
    def has_everyone(self) -> bool:
        """Whether every seat was present at the last `count`."""
        return not self._away_since and len(self._seen) == len(self._spent_ms)

    def expect(self, within_ms: int) -> None:
        """Wait only so long for each seat, until `note_connection` says that it is on its way."""
        self._connect_within_ms = dict.fromkeys(range(len(self._spent_ms)), within_ms)

    def note_connection(self, seats: Collection[int]) -> None:
        for seat in seats:
            self._connect_within_ms.pop(seat, None)

    def count(self, missing: Collection[int], server_ms: float, clocks_ms: Sequence[float]) -> None:
        """Note which seats are missing now. Starts and ends their absences."""
        for seat, match_ms in enumerate(clocks_ms):
            if seat in missing and seat not in self._away_since:
                self._away_since[seat] = server_ms
                if seat in self._seen and len(self.record) < MAX_RECORDED:
                    self.record.append(Disconnection(seat, round(match_ms)))
            elif seat not in missing:
                since = self._away_since.pop(seat, None)
                if since is not None:
                    self._record_return(seat, server_ms - since)
                self._seen.add(seat)

    def excuse(self, until_ms: float) -> None:
        """Do not charge absences before this server time, when the arcade could not be reached."""
        self._away_since = {seat: max(since, until_ms) for seat, since in self._away_since.items()}

    def spent_ms(self, server_ms: float) -> tuple[float, ...]:
        since = self._away_since.get
        return tuple(ms + server_ms - since(s, server_ms) for s, ms in enumerate(self._spent_ms))

    def deadlines(self) -> dict[int, float]:
        """The server time at which each missing seat's grace runs out."""
        return {seat: since + self._wait_ms(seat) for seat, since in self._away_since.items()}

    def renew(self, seat: int) -> None:
        """Forget the seat's absences, because its player has been replaced or has left for good."""
        self._spent_ms[seat] = 0
        self._away_since.pop(seat, None)
        self._seen.discard(seat)

    def _wait_ms(self, seat: int) -> float:
        if seat in self._connect_within_ms:
            return self._connect_within_ms[seat]
        left_ms = ABSENCES_PER_MATCH * self._grace_ms - self._spent_ms[seat]
        if seat not in self._seen:
            return max(
                min(self._grace_ms, left_ms), ARRIVAL_MS - self._spent_ms[seat] / ABSENCES_PER_MATCH
            )
        return min(self._grace_ms, left_ms)

    def _record_return(self, seat: int, away_ms: float) -> None:
        if seat in self._seen:
            self._spent_ms[seat] += away_ms + COST_OF_LEAVING_MS
        last = max((n for n, entry in enumerate(self.record) if entry.seat == seat), default=None)
        if last is not None and self.record[last].away_ms is None:
            self.record[last] = replace(self.record[last], away_ms=round(away_ms))
