"""How many series must still be played one after another."""

from collections import Counter

from fliperama.services.tournaments.formats.bracket import Bracket
from fliperama.services.tournaments.formats.layout import NOBODY, SlotSource


def series_to_go(bracket: Bracket) -> int:
    undecided = [pairing for pairing in bracket.pairings().values() if pairing.result is None]
    unpaired = bracket.rounds - len(bracket.swiss_rounds) if bracket.is_swiss else 0
    if bracket.settings.is_party:
        contested = sum(NOBODY not in pairing.sides for pairing in undecided)
        return contested + unpaired * ((bracket.count - len(bracket.gone)) // 2)
    if not bracket.is_elimination:
        owed = Counter(seed for pairing in undecided for seed in pairing.sides)
        return max(owed.values(), default=0) + unpaired
    chains: Counter[str] = Counter()
    for slot, sides, _ in undecided:
        before = max((chains[s.key] for s in slot.sources if isinstance(s, SlotSource)), default=0)
        chains[slot.key] = before + (NOBODY not in sides)
    return max(chains.values(), default=0)
