"""Who meets whom, worked out from the verdicts so far."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import (
    BracketSection,
    DecidedBy,
    TournamentFormat,
    TournamentSettings,
)
from fliperama.services.tournaments.formats import layout, swiss
from fliperama.services.tournaments.formats.layout import (
    NOBODY,
    UNKNOWN,
    BracketSlot,
    Pair,
    SlotSource,
    Source,
)
from fliperama.services.tournaments.formats.standings import standings

UNCONTESTED = (DecidedBy.BYE, DecidedBy.WALKOVER)


class SeriesResult(Struct, frozen=True):
    winner: int | None
    """A side, or None if both forfeit. Then neither goes on, not even to the losers' bracket."""
    how: DecidedBy
    wins: Pair = (0, 0)
    scores: Pair = (0, 0)
    leavers: tuple[int, ...] = ()
    """The sides that forfeited one of its matches."""


class Pairing(NamedTuple):
    slot: BracketSlot
    sides: Pair
    verdict: SeriesResult | None

    @property
    def is_playable(self) -> bool:
        return self.verdict is None and min(self.sides) >= 0

    def sends_on(self, loser: bool) -> int:
        if self.verdict is None:
            return UNKNOWN
        return NOBODY if self.verdict.winner is None else self.sides[self.verdict.winner ^ loser]


@dataclass
class Bracket:
    plan: TournamentSettings
    count: int
    verdicts: dict[str, SeriesResult] = field(default_factory=dict)
    gone: set[int] = field(default_factory=set)
    """Those who have withdrawn or are disqualified."""
    swiss_rounds: list[list[Pair]] = field(default_factory=list)

    @property
    def is_elimination(self) -> bool:
        return self.plan.format in (TournamentFormat.SINGLE, TournamentFormat.DOUBLE)

    @property
    def rounds(self) -> int:
        if self.plan.format is TournamentFormat.SWISS:
            return swiss.round_count(self.count, self.plan.swiss_rounds)
        return max(
            s.round
            for s in self._slots()
            if s.section in (BracketSection.WINNERS, BracketSection.GROUP)
        )

    def meetings(self) -> dict[str, Pairing]:
        """By key, in the order of play."""
        return {meeting.slot.key: meeting for meeting in self._walk(settles=False)}

    def settle(self) -> dict[str, Pairing]:
        """Decide the byes and walkovers that are due, and pair the next Swiss round if it is."""
        while True:
            meetings = {meeting.slot.key: meeting for meeting in self._walk(settles=True)}
            is_idle = all(meeting.verdict for meeting in meetings.values())
            if not (is_idle and self._pair_next_round()):
                return meetings

    def undo(self, key: str, begun: Collection[str], bots: Collection[int] = ()) -> list[str]:
        """Take back a verdict with all that followed from it. Returns the later series' keys.

        Refuses if one of them was awarded, or has `begun` to be played. A walkover never stands
        in the way, as it cannot be replayed, nor does a series of `bots`, who would begin again.
        """
        meetings = self.meetings()
        later = self._followers(meetings[key], meetings) if key in self.verdicts else []
        for other in reversed(later):
            _, sides, verdict = meetings[other]
            how = verdict.how if verdict else None
            if how in UNCONTESTED or all(seed in bots for seed in sides):
                continue
            if other in begun or how in (DecidedBy.PLAYED, DecidedBy.FORFEIT, DecidedBy.AWARDED):
                raise Refusal(RefusalReason.IN_THE_WAY, other)
        for undone in (key, *later):
            self.verdicts.pop(undone, None)
        del self.swiss_rounds[meetings[key].slot.round :]
        return later

    def _slots(self) -> Sequence[BracketSlot]:
        match self.plan.format:
            case TournamentFormat.SINGLE:
                return layout.single_elimination(self.count, self.plan.has_third_place)
            case TournamentFormat.DOUBLE:
                return layout.double_elimination(self.count)
            case TournamentFormat.ROUND_ROBIN:
                return layout.round_robin(self.count)
            case TournamentFormat.SWISS:
                rounds = enumerate(self.swiss_rounds, 1)
                return [slot for n, pairs in rounds for slot in layout.group_round(n, pairs)]

    def _walk(self, *, settles: bool) -> Iterator[Pairing]:
        seen: dict[str, Pairing] = {}

        def entrant(source: Source) -> int:
            return (
                seen[source.key].sends_on(source.takes_loser)
                if isinstance(source, SlotSource)
                else source
            )

        for slot in self._slots():
            if slot.section is BracketSection.FINAL and slot.round == 2 and not self._may_reset():
                return
            sides = entrant(slot.sources[0]), entrant(slot.sources[1])
            if settles and slot.key not in self.verdicts and (verdict := self._uncontested(sides)):
                self.verdicts[slot.key] = verdict
            seen[slot.key] = Pairing(slot, sides, self.verdicts.get(slot.key))
            yield seen[slot.key]

    def _may_reset(self) -> bool:
        """The winners' finalist has yet to lose twice."""
        first = self.verdicts.get(f"{BracketSection.FINAL}-1-1")
        return first is None or (first.winner == 1 and first.how not in UNCONTESTED)

    def _uncontested(self, sides: Pair) -> SeriesResult | None:
        here = [side for side, seed in enumerate(sides) if seed >= 0 and seed not in self.gone]
        if UNKNOWN in sides or len(here) == 2:
            return None
        how = DecidedBy.BYE if self.gone.isdisjoint(sides) else DecidedBy.WALKOVER
        return SeriesResult(here[0] if here else None, how)

    def _pair_next_round(self) -> bool:
        is_due = self.plan.format is TournamentFormat.SWISS and len(self.swiss_rounds) < self.rounds
        if not is_due or self.count - len(self.gone) < 2:
            return False
        wins = {s.entrant_id: s.won for s in standings(self, ()) if s.entrant_id not in self.gone}
        self.swiss_rounds.append(swiss.pair_round(wins, self.swiss_rounds, self.rounds))
        return True

    def _followers(self, meeting: Pairing, meetings: dict[str, Pairing]) -> list[str]:
        if self.plan.format is TournamentFormat.SWISS:
            return [key for key, other in meetings.items() if other.slot.round > meeting.slot.round]
        reached = [meeting.slot.key]
        for key, other in meetings.items():
            if any(isinstance(s, SlotSource) and s.key in reached for s in other.slot.sources):
                reached.append(key)
        return reached[1:]


def next_up(meetings: Collection[Pairing], busy: Collection[int]) -> list[Pairing]:
    """The series that can begin now, with nobody in two."""
    taken, chosen = set(busy), []
    for meeting in meetings:
        if meeting.is_playable and taken.isdisjoint(meeting.sides):
            taken.update(meeting.sides)
            chosen.append(meeting)
    return chosen
