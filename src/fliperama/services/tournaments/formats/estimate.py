"""How many series must still be played one after another."""

from collections import Counter

from fliperama.contracts.tournaments import EntryMode, TournamentFormat
from fliperama.services.tournaments.formats.bracket import Bracket
from fliperama.services.tournaments.formats.layout import NOBODY, SlotSource


def series_to_go(bracket: Bracket) -> int:
    undecided = [meeting for meeting in bracket.meetings().values() if meeting.verdict is None]
    is_swiss = bracket.plan.format is TournamentFormat.SWISS
    unpaired = bracket.rounds - len(bracket.swiss_rounds) if is_swiss else 0
    if bracket.plan.entry is EntryMode.PARTY:
        contested = sum(NOBODY not in meeting.sides for meeting in undecided)
        return contested + unpaired * ((bracket.count - len(bracket.gone)) // 2)
    if not bracket.is_elimination:
        owed = Counter(seed for meeting in undecided for seed in meeting.sides)
        return max(owed.values(), default=0) + unpaired
    chains: Counter[str] = Counter()
    for slot, sides, _ in undecided:
        before = max((chains[s.key] for s in slot.sources if isinstance(s, SlotSource)), default=0)
        chains[slot.key] = before + (NOBODY not in sides)
    return max(chains.values(), default=0)
