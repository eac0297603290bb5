"""Ranks the entrants, by the tie-breaks that the docstring of `Standing` lists."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from fliperama.contracts.tournaments.state import BracketSection, DecidedBy, Standing

if TYPE_CHECKING:  # A Swiss bracket pairs by the standings, so it imports this file.
    from fliperama.services.tournaments.formats.bracket import Bracket, Pairing


@dataclass
class EntrantRecord:
    """One entrant's totals, added up series by series."""

    seed: int
    pairings: list[Pairing] = field(default_factory=list)
    met: list[int] = field(default_factory=list)
    beaten: list[int] = field(default_factory=list)
    won: int = 0
    lost: int = 0
    forfeits: int = 0
    tie_break: int = 0
    match_difference: int = 0
    score_difference: int = 0

    def add(self, pairing: Pairing, side: int, *, counts_byes: bool) -> None:
        self.pairings.append(pairing)
        result, rival = pairing.result, pairing.sides[1 - side]
        if result is None or (result.how is DecidedBy.BYE and not counts_byes):
            return
        has_won = result.winner == side
        self.won += has_won
        self.lost += not has_won
        stayed_away = not has_won and result.how in (DecidedBy.NO_SHOW, DecidedBy.WALKOVER)
        self.forfeits += stayed_away or side in result.leavers
        matches = result.wins[side] - result.wins[1 - side]
        score = result.scores[side] - result.scores[1 - side]
        # A series that was not played out must not hurt its winner, nor help its loser.
        if result.how is not DecidedBy.PLAYED:
            limit = max if has_won else min
            matches, score = limit(matches, 0), limit(score, 0)
        self.match_difference += matches
        self.score_difference += score
        if rival >= 0:
            self.met.append(rival)
            self.beaten += [rival] * has_won


def standings(bracket: Bracket, disqualified: Collection[int]) -> list[Standing]:
    """Rank the entrants.

    Each `entrant_id` is a seed. The disqualified come last, but their results count.
    """
    records = [EntrantRecord(seed) for seed in range(bracket.count)]
    for pairing in bracket.pairings().values():
        for side, seed in enumerate(pairing.sides):
            if seed >= 0:
                records[seed].add(pairing, side, counts_byes=bracket.is_swiss)
    for record in () if bracket.is_elimination else records:
        buchholz = sum(records[rival].won for rival in record.met)
        among_tied = sum(records[rival].won == record.won for rival in record.beaten)
        record.tie_break = buchholz if bracket.is_swiss else among_tied
        if bracket.is_swiss:  # Whoever has dropped out is no longer paired.
            record.forfeits += len(bracket.swiss_rounds) - len(record.pairings)
    keys = [(record.seed not in disqualified, *_sort_key(bracket, record)) for record in records]
    best_first = sorted(keys, reverse=True)
    return [
        Standing(
            entrant_id=record.seed,
            place=best_first.index(keys[record.seed]) + 1,
            won=record.won,
            lost=record.lost,
            tie_break=record.tie_break,
            match_difference=record.match_difference,
            score_difference=record.score_difference,
            is_out=record.seed in bracket.gone
            or (bracket.is_elimination and not _is_alive(record)),
            forfeits=record.forfeits,
        )
        for record in sorted(records, key=lambda record: keys[record.seed], reverse=True)
    ]


def _sort_key(bracket: Bracket, record: EntrantRecord) -> tuple[int, ...]:
    """Return the entrant's sort key. Higher is better."""
    if not bracket.is_elimination:
        differences = record.match_difference, record.score_difference
        return record.won, -record.forfeits, record.tie_break, *differences, -record.seed
    slot = record.pairings[-1].slot
    # In a double elimination, a winners' round is worth the losers' round that it drops into.
    heights = {
        BracketSection.WINNERS: max(1, 2 * slot.round - 2),
        BracketSection.THIRD: 2 * (bracket.count - 1).bit_length() - 3,
        BracketSection.LOSERS: slot.round,
        BracketSection.FINAL: bracket.count + slot.round,
    }
    # An entrant who has won the title, or still can, ranks above all who cannot.
    if _is_alive(record) and slot.section is not BracketSection.THIRD:
        return True, -record.lost, heights[slot.section]
    return False, heights[slot.section], _is_alive(record)


def _is_alive(record: EntrantRecord) -> bool:
    """Whether the entrant has not lost their latest series."""
    last = record.pairings[-1]
    return last.result is None or last.sends_on(loser=False) == record.seed
