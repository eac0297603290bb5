"""The entrants in order, by the tie-breaks that `Standing` states."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from fliperama.contracts.tournaments import BracketSection, DecidedBy, Standing, TournamentFormat

if TYPE_CHECKING:  # A Swiss bracket pairs by the standings, so it imports this file.
    from fliperama.services.tournaments.formats.bracket import Bracket, Pairing


@dataclass
class EntrantRecord:
    seed: int
    meetings: list[Pairing] = field(default_factory=list)
    met: list[int] = field(default_factory=list)
    beaten: list[int] = field(default_factory=list)
    won: int = 0
    lost: int = 0
    forfeits: int = 0
    tie_break: int = 0
    match_difference: int = 0
    score_difference: int = 0

    def add(self, meeting: Pairing, side: int, *, counts_byes: bool) -> None:
        self.meetings.append(meeting)
        verdict, rival = meeting.verdict, meeting.sides[1 - side]
        if verdict is None or (verdict.how is DecidedBy.BYE and not counts_byes):
            return
        has_won = verdict.winner == side
        self.won += has_won
        self.lost += not has_won
        stayed_away = not has_won and verdict.how in (DecidedBy.NO_SHOW, DecidedBy.WALKOVER)
        self.forfeits += stayed_away or side in verdict.leavers
        matches = verdict.wins[side] - verdict.wins[1 - side]
        score = verdict.scores[side] - verdict.scores[1 - side]
        if verdict.how is not DecidedBy.PLAYED:  # It must not cost its winner, nor pay its loser.
            limit = max if has_won else min
            matches, score = limit(matches, 0), limit(score, 0)
        self.match_difference += matches
        self.score_difference += score
        if rival >= 0:
            self.met.append(rival)
            self.beaten += [rival] * has_won


def standings(bracket: Bracket, disqualified: Collection[int]) -> list[Standing]:
    """Each `entrant_id` is a seed. The disqualified come last, though their results stand."""
    meetings, records = (
        bracket.meetings().values(),
        [EntrantRecord(seed) for seed in range(bracket.count)],
    )
    is_swiss = bracket.plan.format is TournamentFormat.SWISS
    for meeting in meetings:
        for side, seed in enumerate(meeting.sides):
            if seed >= 0:
                records[seed].add(meeting, side, counts_byes=is_swiss)
    for record in () if bracket.is_elimination else records:
        buchholz = sum(records[rival].won for rival in record.met)
        among_tied = sum(records[rival].won == record.won for rival in record.beaten)
        record.tie_break = buchholz if is_swiss else among_tied
        if is_swiss:  # Whoever has dropped out is no longer paired.
            record.forfeits += len(bracket.swiss_rounds) - len(record.meetings)
    merits = [(record.seed not in disqualified, *_merit(bracket, record)) for record in records]
    best_first = sorted(merits, reverse=True)
    return [
        Standing(
            entrant_id=record.seed,
            place=best_first.index(merits[record.seed]) + 1,
            won=record.won,
            lost=record.lost,
            tie_break=record.tie_break,
            match_difference=record.match_difference,
            score_difference=record.score_difference,
            is_out=record.seed in bracket.gone or (bracket.is_elimination and not _stands(record)),
            forfeits=record.forfeits,
        )
        for record in sorted(records, key=lambda record: merits[record.seed], reverse=True)
    ]


def _merit(bracket: Bracket, record: EntrantRecord) -> tuple[int, ...]:
    if not bracket.is_elimination:
        differences = record.match_difference, record.score_difference
        return record.won, -record.forfeits, record.tie_break, *differences, -record.seed
    slot = record.meetings[-1].slot
    # In a double elimination, a winners' round is worth the losers' round that it drops into.
    heights = {
        BracketSection.WINNERS: max(1, 2 * slot.round - 2),
        BracketSection.THIRD: 2 * (bracket.count - 1).bit_length() - 3,
        BracketSection.LOSERS: slot.round,
        BracketSection.FINAL: bracket.count + slot.round,
    }
    if (
        _stands(record) and slot.section is not BracketSection.THIRD
    ):  # They have the title, or still can.
        return True, -record.lost, heights[slot.section]
    return False, heights[slot.section], _stands(record)


def _stands(record: EntrantRecord) -> bool:
    last = record.meetings[-1]
    return last.verdict is None or last.sends_on(loser=False) == record.seed
