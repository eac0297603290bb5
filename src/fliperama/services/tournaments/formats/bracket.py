"""Derives who plays whom from the results so far."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, filterfalse, takewhile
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
    Slots,
    SlotSource,
    Source,
)
from fliperama.services.tournaments.formats.standings import standings

UNCONTESTED = (DecidedBy.BYE, DecidedBy.WALKOVER)
GRAND_FINAL, RESET = (f"{BracketSection.FINAL}-{number}-1" for number in (1, 2))


class SeriesResult(Struct, frozen=True, gc=False):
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


class LazyPairings(Mapping[str, Pairing]):
    """Makes each pairing when it is looked up, since a round robin can have 32,640."""

    def __init__(self, slots: Slots, results: Mapping[str, SeriesResult]) -> None:
        self._slots, self._results = slots, results

    def __getitem__(self, key: str) -> Pairing:
        slot = self._slots[key]
        sides = self._seed_from(slot.sources[0]), self._seed_from(slot.sources[1])
        return Pairing(slot, sides, self._results.get(key))

    def __iter__(self) -> Iterator[str]:
        return iter(self._slots)

    def __len__(self) -> int:
        return len(self._slots)

    def _seed_from(self, source: Source) -> int:
        """Follow the results back to a seed, or else to `UNKNOWN` or `NOBODY`."""
        while isinstance(source, SlotSource):
            if (result := self._results.get(source.key)) is None:
                return UNKNOWN
            if result.winner is None:
                return NOBODY
            source = self._slots[source.key].sources[result.winner ^ source.takes_loser]
        return source


@dataclass
class Bracket:
    """All the pairings of a tournament in any format but the arena, with `count` entrants."""

    settings: TournamentSettings
    count: int
    results: dict[str, SeriesResult] = field(default_factory=dict)
    gone: set[int] = field(default_factory=set)
    """The seeds that have withdrawn or are disqualified."""
    swiss_rounds: list[list[Pair]] = field(default_factory=list)
    latecomers: tuple[int, ...] = ()
    """For each of the last seeds, who came after the start: the place of the bye taken, or 0."""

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
        return (self.count - 1).bit_length() if self.is_elimination else self.paired_rounds

    @property
    def paired_rounds(self) -> int:
        """How many rounds of a round robin or Swiss are known. It is 0 in an elimination."""
        if self.is_elimination:
            return 0
        if self.is_swiss:
            return len(self.swiss_rounds)
        return next(reversed(self._slots().values())).round

    @property
    def current_round(self) -> int:
        """The earliest round of a round robin or Swiss that is not over, or else the last."""
        slots = self._slots()
        return next((slots[key].round for key in self._undecided()), self.paired_rounds)

    @property
    def is_decided(self) -> bool:
        """Whether every series that is paired has a result."""
        return next(self._undecided(), None) is None

    def keys_of_round(self, number: int) -> list[str]:
        """Return the keys of one round of a round robin or Swiss."""
        keys = (f"{BracketSection.GROUP}-{number}-{place}" for place in count(1))
        return list(takewhile(self._slots().__contains__, keys))

    def pairing(self, key: str) -> Pairing | None:
        return LazyPairings(self._slots(), self.results).get(key)

    def pairings(self) -> Mapping[str, Pairing]:
        """Return the pairings by key, in the order of play. Ask again after any change."""
        pairings = LazyPairings(self._slots(), self.results)
        return {key: pairings[key] for key in pairings} if self.is_elimination else pairings

    def playable(self, pairings: Mapping[str, Pairing], busy: set[int]) -> list[Pairing]:
        """Return those of its `pairings` that could begin, since neither entrant is busy."""
        slots = self._slots().items()
        # Most of a round robin is ruled out by its slots alone, without making their pairings.
        keys = (k for k, slot in slots if k not in self.results and busy.isdisjoint(slot.sources))
        due = (pairings[key] for key in keys)
        return [
            pairing for pairing in due if pairing.is_playable and busy.isdisjoint(pairing.sides)
        ]

    def settle(self) -> Mapping[str, Pairing]:
        """Decide the byes and walkovers that are due, and pair the next Swiss round if due."""
        if self.is_elimination:
            return self._settle_elimination()
        self._settle_group()
        while self.is_swiss and self.is_decided and self._pair_next_round():
            self._settle_group()
        return self.pairings()

    def dependants(self, key: str) -> list[str]:
        """Return the keys of the later series that depend on this one's result, if it has one."""
        slots = self._slots()
        if key not in self.results or not (self.is_swiss or self.is_elimination):
            return []
        if self.is_swiss:
            return [other for other, slot in slots.items() if slot.round > slots[key].round]
        reached = {key}
        for other, slot in slots.items():
            if any(isinstance(s, SlotSource) and s.key in reached for s in slot.sources):
                reached.add(other)
        return [other for other in slots if other in reached and other != key]

    def undo(self, key: str, begun: Collection[str], bots: Collection[int] = ()) -> list[str]:
        """Take back a result and all that followed from it. Returns the later series' keys.

        Refuses if one of them was awarded, or is in `begun`. A walkover never blocks this, since it
        cannot be replayed. Nor does a series between `bots`, who would just begin again.
        """
        pairings, later = LazyPairings(self._slots(), self.results), self.dependants(key)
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

    def _slots(self) -> Slots:
        late = self.latecomers
        match self.settings.format:
            case TournamentFormat.SINGLE:
                return layout.single_elimination(self.count, self.settings.has_third_place, late)
            case TournamentFormat.DOUBLE:
                return layout.double_elimination(self.count, self._may_reset(), late)
            case TournamentFormat.ROUND_ROBIN:
                return layout.round_robin(self.count, len(late))
            case _:
                slots: dict[str, BracketSlot] = {}
                for number, pairs in enumerate(self.swiss_rounds, 1):
                    slots.update(layout.swiss_round(number, tuple(pairs)))
                return slots

    def _undecided(self) -> Iterator[str]:
        return filterfalse(self.results.__contains__, self._slots())

    def _settle_elimination(self) -> dict[str, Pairing]:
        pairings, settled = LazyPairings(self._slots(), self.results), {}
        for key in pairings:
            if key == RESET and not self._may_reset():
                break
            pairing = pairings[key]
            if pairing.result is None and (result := self._uncontested(pairing.sides)):
                self.results[key], pairing = result, pairing._replace(result=result)
            settled[key] = pairing
        return settled

    def _settle_group(self) -> None:
        if self.is_swiss or self.gone:  # A round robin has no byes.
            slots, missing, pairings = self._slots(), self.gone | {NOBODY}, self.pairings()
            for key in self._undecided():
                is_short = not missing.isdisjoint(slots[key].sources)
                if is_short and (result := self._uncontested(pairings[key].sides)):
                    self.results[key] = result

    def _may_reset(self) -> bool:
        """Whether the grand final may need a second series: its first is open, or an upset."""
        first = self.results.get(GRAND_FINAL)
        return first is None or (first.winner == 1 and first.how not in UNCONTESTED)

    def _uncontested(self, sides: Pair) -> SeriesResult | None:
        if UNKNOWN in sides or (NOBODY not in sides and self.gone.isdisjoint(sides)):
            return None
        here = [side for side, seed in enumerate(sides) if seed >= 0 and seed not in self.gone]
        how = DecidedBy.BYE if self.gone.isdisjoint(sides) else DecidedBy.WALKOVER
        return SeriesResult(here[0] if here else None, how)

    def _pair_next_round(self) -> bool:
        if len(self.swiss_rounds) >= self.rounds or self.count - len(self.gone) < 2:
            return False
        wins = {s.entrant_id: s.won for s in standings(self, ()) if s.entrant_id not in self.gone}
        self.swiss_rounds.append(swiss.pair_round(wins, self.swiss_rounds, self.rounds))
        return True


def next_up(pairings: Iterable[Pairing], busy: Collection[int]) -> list[Pairing]:
    """The series that can begin now, with nobody in two."""
    taken, chosen = set(busy), []
    for pairing in pairings:
        if taken.isdisjoint(pairing.sides) and pairing.is_playable:
            taken.update(pairing.sides)
            chosen.append(pairing)
    return chosen
