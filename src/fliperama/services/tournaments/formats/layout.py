"""The series that are known from the start, and where each one's entrants come from."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from fliperama.contracts.tournaments.state import BracketSection

NOBODY = -1
UNKNOWN = -2


class SlotSource(NamedTuple):
    """Says that a side is filled by the winner or the loser of an earlier series."""

    key: str
    takes_loser: bool = False


Source = int | SlotSource
Pair = tuple[int, int]


class BracketSlot(NamedTuple):
    """A series' position in the bracket. Each source is a seed or an earlier series."""

    key: str
    section: BracketSection
    round: int
    place: int
    sources: tuple[Source, Source]


Slots = dict[str, BracketSlot]
"""Slots by key, in the order of play: no series comes before one that feeds it. Read only."""


def round_of(section: BracketSection, number: int, sources: list[Source]) -> list[BracketSlot]:
    """Make a round in which the first source plays the second, the third the fourth, and so on."""
    pairs = enumerate(zip(sources[::2], sources[1::2], strict=True), 1)
    prefix = f"{section}-{number}"
    return [BracketSlot(f"{prefix}-{n}", section, number, n, pair) for n, pair in pairs]


@lru_cache(maxsize=64)
def swiss_round(number: int, pairs: tuple[Pair, ...]) -> Slots:
    return _by_key([_group_round(number, pairs)])


@lru_cache(maxsize=32)
def single_elimination(count: int, has_third_place: bool, late: tuple[int, ...] = ()) -> Slots:
    *earlier, final = _tree(count, late)
    has_third = has_third_place and earlier
    third = round_of(BracketSection.THIRD, 1, _losers(earlier[-1])) if has_third else []
    return _by_key([*earlier, third, final])


@lru_cache(maxsize=32)
def double_elimination(count: int, has_reset: bool, late: tuple[int, ...] = ()) -> Slots:
    first, *later = tree = _tree(count, late)
    slots, survivors = list(first), _losers(first)
    for number, winners_round in enumerate(later, 1):
        thinning = round_of(BracketSection.LOSERS, 2 * number - 1, survivors)
        # Reversing the order of the losers in every other round delays rematches.
        dropped = _losers(winners_round)[:: -1 if number % 2 else 1]
        mixed = [s for pair in zip(dropped, _winners(thinning), strict=True) for s in pair]
        mixing = round_of(BracketSection.LOSERS, 2 * number, mixed)
        slots += winners_round + thinning + mixing
        survivors = _winners(mixing)
    final = round_of(BracketSection.FINAL, 1, _winners(tree[-1]) + survivors)
    reset = round_of(BracketSection.FINAL, 2, _losers(final) + _winners(final))
    return _by_key([slots, final, reset if has_reset else []])


@lru_cache(maxsize=8)
def round_robin(count: int, late_count: int = 0) -> Slots:
    """A latecomer meets each earlier seed in the first round that has neither, so no key moves."""
    first_count = count - late_count
    rounds = [[pair for pair in pairs if NOBODY not in pair] for pairs in circle(first_count)]
    taken = [0] * count  # For each seed, a bit for each round that has it.
    for number, pairs in enumerate(rounds):
        for seed in chain.from_iterable(pairs):
            taken[seed] |= 1 << number
    for pair in ((seed, late) for late in range(first_count, count) for seed in range(late)):
        either = taken[pair[0]] | taken[pair[1]]
        lowest_free = ~either & either + 1
        if lowest_free.bit_length() > len(rounds):
            rounds.append([])
        rounds[lowest_free.bit_length() - 1].append(pair)
        for seed in pair:
            taken[seed] |= lowest_free
    return _by_key(_group_round(number, pairs) for number, pairs in enumerate(rounds, 1))


def circle(count: int) -> list[list[Pair]]:
    """Rounds in which everyone meets everyone once, and the top two seeds meet last."""
    turning = [*range(1, count), *[NOBODY] * (count % 2)]
    rounds = []
    for _ in range(len(turning)):
        ring = [0, *turning]
        rounds.append([in_order(ring[n], ring[-1 - n]) for n in range(len(ring) // 2)])
        turning.insert(0, turning.pop())
    return rounds


def in_order(one: int, other: int) -> Pair:
    """Order a pair with the better seed first and `NOBODY` last."""
    return (one, other) if other == NOBODY or NOBODY < one < other else (other, one)


def _by_key(rounds: Iterable[list[BracketSlot]]) -> Slots:
    return {slot.key: slot for slots in rounds for slot in slots}


def _group_round(number: int, pairs: Sequence[Pair]) -> list[BracketSlot]:
    return round_of(BracketSection.GROUP, number, [seed for pair in pairs for seed in pair])


def _tree(count: int, late: tuple[int, ...]) -> list[list[BracketSlot]]:
    """Return the rounds of an elimination.

    The best seeds get the byes, and meet as late as can be. The last seeds are the latecomers,
    and `late` has the place in the first round of the bye that each has taken.
    """
    seeds = [0, 1]
    while len(seeds) < count:
        seeds = [placed for seed in seeds for placed in (seed, 2 * len(seeds) - 1 - seed)]
    first_count = count - len(late)
    sources: list[Source] = [seed if seed < first_count else NOBODY for seed in seeds]
    for seed, place in enumerate(late, first_count):
        sources[2 * place - 1] = seed
    rounds = [round_of(BracketSection.WINNERS, 1, sources)]
    while len(rounds[-1]) > 1:
        rounds.append(round_of(BracketSection.WINNERS, len(rounds) + 1, _winners(rounds[-1])))
    return rounds


def _winners(slots: list[BracketSlot]) -> list[Source]:
    return [SlotSource(slot.key) for slot in slots]


def _losers(slots: list[BracketSlot]) -> list[Source]:
    return [SlotSource(slot.key, takes_loser=True) for slot in slots]
