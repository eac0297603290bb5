"""Derives who plays whom from the results so far."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.settings import TournamentFormat, TournamentSettings
from fliperama.contracts.tournaments.state import BracketSection, DecidedBy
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
    """The winning side. None if both forfeit: then neither goes on, even to the losers' bracket."""
    how: DecidedBy
    wins: Pair = (0, 0)
    scores: Pair = (0, 0)
    leavers: tuple[int, ...] = ()
    """The sides that forfeited one of its matches."""


class Pairing(NamedTuple):
    """A slot of the bracket, with the two seeds in it so far and its result, if it has one."""

    slot: BracketSlot
    sides: Pair
    result: SeriesResult | None

    @property
    def is_playable(self) -> bool:
        return self.result is None and min(self.sides) >= 0

    def sends_on(self, loser: bool) -> int:
        """Return the seed of the winner or the loser, or else `UNKNOWN` or `NOBODY`."""
        if self.result is None:
            return UNKNOWN
        return NOBODY if self.result.winner is None else self.sides[self.result.winner ^ loser]


@dataclass
class Bracket:
    """All the pairings of a tournament in any format, with `count` entrants."""

    settings: TournamentSettings
    count: int
    results: dict[str, SeriesResult] = field(default_factory=dict)
    gone: set[int] = field(default_factory=set)
    """The seeds that have withdrawn or are disqualified."""
    swiss_rounds: list[list[Pair]] = field(default_factory=list)

    @property
    def is_elimination(self) -> bool:
        return self.settings.format in (TournamentFormat.SINGLE, TournamentFormat.DOUBLE)

    @property
    def is_swiss(self) -> bool:
        return self.settings.format is TournamentFormat.SWISS

    @property
    def rounds(self) -> int:
        if self.is_swiss:
            return swiss.round_count(self.count, self.settings.swiss_rounds)
        sections = BracketSection.WINNERS, BracketSection.GROUP
        return max(slot.round for slot in self._slots() if slot.section in sections)

    def pairings(self) -> dict[str, Pairing]:
        """Return the pairings by key, in the order of play."""
        return self._walk(settles=False)

    def settle(self) -> dict[str, Pairing]:
        """Decide the byes and walkovers that are due, and pair the next Swiss round if due."""
        while True:
            pairings = self._walk(settles=True)
            is_idle = all(pairing.result for pairing in pairings.values())
            if not (is_idle and self._pair_next_round()):
                return pairings

    def undo(self, key: str, begun: Collection[str], bots: Collection[int] = ()) -> list[str]:
        """Take back a result and all that followed from it. Returns the later series' keys.

        Refuses if one of them was awarded, or is in `begun`. A walkover never blocks this, since it
        cannot be replayed. Nor does a series between `bots`, who would just begin again.
        """
        pairings = self.pairings()
        later = self._dependants(pairings[key], pairings) if key in self.results else []
        for other in reversed(later):
            _, sides, result = pairings[other]
            how = result.how if result else None
            if how in UNCONTESTED or all(seed in bots for seed in sides):
                continue
            if other in begun or how in (DecidedBy.PLAYED, DecidedBy.FORFEIT, DecidedBy.AWARDED):
                raise Refusal(Reason.IN_THE_WAY, other)
        for undone in (key, *later):
            self.results.pop(undone, None)
        del self.swiss_rounds[pairings[key].slot.round :]
        return later

    def _slots(self) -> Sequence[BracketSlot]:
        match self.settings.format:
            case TournamentFormat.SINGLE:
                return layout.single_elimination(self.count, self.settings.has_third_place)
            case TournamentFormat.DOUBLE:
                return layout.double_elimination(self.count)
            case TournamentFormat.ROUND_ROBIN:
                return layout.round_robin(self.count)
            case TournamentFormat.SWISS:
                rounds = enumerate(self.swiss_rounds, 1)
                return [slot for n, pairs in rounds for slot in layout.group_round(n, pairs)]

    def _walk(self, *, settles: bool) -> dict[str, Pairing]:
        seen: dict[str, Pairing] = {}

        def entrant(source: Source) -> int:
            if isinstance(source, SlotSource):
                return seen[source.key].sends_on(source.takes_loser)
            return source

        for slot in self._slots():
            if slot.section is BracketSection.FINAL and slot.round == 2 and not self._may_reset():
                break
            sides = entrant(slot.sources[0]), entrant(slot.sources[1])
            if settles and slot.key not in self.results and (result := self._uncontested(sides)):
                self.results[slot.key] = result
            seen[slot.key] = Pairing(slot, sides, self.results.get(slot.key))
        return seen

    def _may_reset(self) -> bool:
        """Whether the grand final may need a second series: its first is open, or an upset."""
        first = self.results.get(f"{BracketSection.FINAL}-1-1")
        return first is None or (first.winner == 1 and first.how not in UNCONTESTED)

    def _uncontested(self, sides: Pair) -> SeriesResult | None:
        here = [side for side, seed in enumerate(sides) if seed >= 0 and seed not in self.gone]
        if UNKNOWN in sides or len(here) == 2:
            return None
        how = DecidedBy.BYE if self.gone.isdisjoint(sides) else DecidedBy.WALKOVER
        return SeriesResult(here[0] if here else None, how)

    def _pair_next_round(self) -> bool:
        if not self.is_swiss or len(self.swiss_rounds) >= self.rounds:
            return False
        if self.count - len(self.gone) < 2:
            return False
        wins = {s.entrant_id: s.won for s in standings(self, ()) if s.entrant_id not in self.gone}
        self.swiss_rounds.append(swiss.pair_round(wins, self.swiss_rounds, self.rounds))
        return True

    def _dependants(self, pairing: Pairing, pairings: dict[str, Pairing]) -> list[str]:
        """Return the keys of the later series that depend on this one's result."""
        if self.is_swiss:
            return [key for key, other in pairings.items() if other.slot.round > pairing.slot.round]
        reached = [pairing.slot.key]
        for key, other in pairings.items():
            if any(isinstance(s, SlotSource) and s.key in reached for s in other.slot.sources):
                reached.append(key)
        return reached[1:]


def next_up(pairings: Collection[Pairing], busy: Collection[int]) -> list[Pairing]:
    """The series that can begin now, with nobody in two."""
    taken, chosen = set(busy), []
    for pairing in pairings:
        if pairing.is_playable and taken.isdisjoint(pairing.sides):
            taken.update(pairing.sides)
            chosen.append(pairing)
    return chosen
