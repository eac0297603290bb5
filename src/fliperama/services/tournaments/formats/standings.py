"""Ranks the entrants, by the tie-breaks that the docstring of `Standing` lists."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING

from fliperama.contracts.tournaments.state import BracketSection, DecidedBy, Standing

if TYPE_CHECKING:  # A Swiss bracket pairs by the standings, so it imports this file.
    from fliperama.services.tournaments.formats.bracket import Bracket, Pairing, SeriesResult
    from fliperama.services.tournaments.formats.layout import Pair

STAYED_AWAY = (DecidedBy.NO_SHOW, DecidedBy.WALKOVER)


@dataclass(slots=True)
class EntrantRecord:
    """One entrant's totals, added up series by series."""

    met: list[int] = field(default_factory=list)
    beaten: list[int] = field(default_factory=list)
    won: int = 0
    lost: int = 0
    forfeits: int = 0
    match_difference: int = 0
    score_difference: int = 0

    def count(self, result: SeriesResult, side: int, rival: int, sign: int) -> None:
        """Add a result to the totals, or with a `sign` of -1 take it back."""
        has_won = result.winner == side
        self.won += sign * has_won
        self.lost += sign * (not has_won)
        stayed_away = not has_won and result.how in STAYED_AWAY
        self.forfeits += sign * (stayed_away or side in result.leavers)
        matches = result.wins[side] - result.wins[1 - side]
        score = result.scores[side] - result.scores[1 - side]
        # A series that was not played out must not hurt its winner, nor help its loser.
        if result.how is not DecidedBy.PLAYED:
            limit = max if has_won else min
            matches, score = limit(matches, 0), limit(score, 0)
        self.match_difference += sign * matches
        self.score_difference += sign * score
        if rival >= 0:
            change = list.append if sign > 0 else list.remove
            change(self.met, rival)
            if has_won:
                change(self.beaten, rival)


class Tally:
    """The entrants' totals. Kept from one call to the next, it counts only what has changed.

    A result that is the same object as last time is taken to be between the same entrants.
    """

    def __init__(self) -> None:
        self._records: defaultdict[int, EntrantRecord] = defaultdict(EntrantRecord)
        self._results: dict[str, SeriesResult] = {}
        self._sides: dict[str, Pair] = {}

    def standings(
        self, bracket: Bracket, pairings: Mapping[str, Pairing], disqualified: Collection[int]
    ) -> list[Standing]:
        """Rank the entrants.

        Each `entrant_id` is a seed. The disqualified come last, but their results count.
        """
        self._catch_up(bracket, pairings)
        records = [self._records[seed] for seed in range(bracket.count)]
        tie_breaks, forfeits = _tie_breaks(bracket, records), _forfeits(bracket, records)
        latest = _latest_pairings(bracket, pairings)
        if bracket.is_elimination:
            merits = [_progress(bracket, n, latest[n], each.lost) for n, each in enumerate(records)]
        else:
            merits = [
                (r.won, -forfeits[n], tie_breaks[n], r.match_difference, r.score_difference, -n)
                for n, r in enumerate(records)
            ]
        keys = [(seed not in disqualified, *merit) for seed, merit in enumerate(merits)]
        out = _out(bracket, latest)
        ranked: list[Standing] = []
        places: dict[tuple[int, ...], int] = {}
        for seed in sorted(range(bracket.count), key=keys.__getitem__, reverse=True):
            record = records[seed]
            standing = Standing(
                entrant_id=seed,
                place=places.setdefault(keys[seed], len(ranked) + 1),
                won=record.won,
                lost=record.lost,
                tie_break=tie_breaks[seed],
                match_difference=record.match_difference,
                score_difference=record.score_difference,
                is_out=seed in out,
                forfeits=forfeits[seed],
            )
            ranked.append(standing)
        return ranked

    def _catch_up(self, bracket: Bracket, pairings: Mapping[str, Pairing]) -> None:
        counted, results = self._results, bracket.results
        for key in [key for key, result in counted.items() if results.get(key) is not result]:
            self._count(bracket, self._sides.pop(key), counted.pop(key), sign=-1)
        if len(counted) < len(results):
            for key in results:
                if key not in counted and (pairing := pairings.get(key)):
                    self._sides[key], counted[key] = pairing.sides, results[key]
                    self._count(bracket, pairing.sides, results[key], sign=1)

    def _count(self, bracket: Bracket, sides: Pair, result: SeriesResult, sign: int) -> None:
        if result.how is not DecidedBy.BYE or bracket.is_swiss:
            for side, seed in enumerate(sides):
                if seed >= 0:
                    self._records[seed].count(result, side, sides[1 - side], sign)


def standings(bracket: Bracket, disqualified: Collection[int]) -> list[Standing]:
    """Rank the entrants from scratch. See `Tally.standings`."""
    return Tally().standings(bracket, bracket.pairings(), disqualified)


def who_is_out(bracket: Bracket, pairings: Mapping[str, Pairing]) -> set[int]:
    """Return the seeds that are gone or eliminated."""
    return _out(bracket, _latest_pairings(bracket, pairings))


def _out(bracket: Bracket, latest: dict[int, Pairing]) -> set[int]:
    return bracket.gone | {seed for seed, last in latest.items() if not _is_alive(seed, last)}


def _latest_pairings(bracket: Bracket, pairings: Mapping[str, Pairing]) -> dict[int, Pairing]:
    """Return each seed's latest series in an elimination. No other format needs them."""
    ordered = pairings.values() if bracket.is_elimination else ()
    return {seed: pairing for pairing in ordered for seed in pairing.sides if seed >= 0}


def _tie_breaks(bracket: Bracket, records: list[EntrantRecord]) -> list[int]:
    if bracket.is_elimination:
        return [0] * len(records)
    wins_of = [record.won for record in records].__getitem__
    if bracket.is_swiss:
        return [sum(map(wins_of, record.met)) for record in records]
    return [list(map(wins_of, record.beaten)).count(record.won) for record in records]


def _forfeits(bracket: Bracket, records: list[EntrantRecord]) -> list[int]:
    """A Swiss round for which someone had dropped out, or had not yet come, is a forfeit."""
    paired = Counter(chain.from_iterable(chain.from_iterable(bracket.swiss_rounds)))
    rounds = len(bracket.swiss_rounds)
    return [record.forfeits + rounds - paired.get(seed, 0) for seed, record in enumerate(records)]


def _progress(bracket: Bracket, seed: int, last: Pairing, lost: int) -> tuple[int, ...]:
    """Return how far an entrant has got in an elimination. Higher is better."""
    section, number, is_alive = last.slot.section, last.slot.round, _is_alive(seed, last)
    if section is BracketSection.WINNERS:  # It is worth the losers' round that it drops into.
        height = max(1, 2 * number - 2)
    elif section is BracketSection.THIRD:
        return False, 2 * (bracket.count - 1).bit_length() - 3, is_alive
    else:
        height = number if section is BracketSection.LOSERS else bracket.count + number
    # An entrant who has won the title, or still can, ranks above all who cannot.
    return (True, -lost, height) if is_alive else (False, height, False)


def _is_alive(seed: int, last: Pairing) -> bool:
    """Whether the entrant has not lost their latest series."""
    result = last.result
    return result is None or (result.winner is not None and last.sides[result.winner] == seed)
