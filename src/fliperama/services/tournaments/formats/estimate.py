"""How many series must still be played one after another."""

from collections.abc import Mapping, Sequence

from fliperama.contracts.tournaments.state import Standing
from fliperama.services.tournaments.formats.bracket import Bracket, Pairing
from fliperama.services.tournaments.formats.layout import NOBODY, SlotSource


def series_to_go(
    bracket: Bracket, pairings: Mapping[str, Pairing], standings: Sequence[Standing]
) -> int:
    if not bracket.is_elimination and not bracket.is_swiss:
        owed = [bracket.count - 1 - standing.won - standing.lost for standing in standings]
        return sum(owed) // 2 if bracket.settings.is_party else max(owed)
    undecided = [pairings[key] for key in pairings if key not in bracket.results]
    unpaired = bracket.rounds - len(bracket.swiss_rounds) if bracket.is_swiss else 0
    if bracket.settings.is_party:
        contested = sum(NOBODY not in pairing.sides for pairing in undecided)
        return contested + unpaired * ((bracket.count - len(bracket.gone)) // 2)
    if bracket.is_swiss:
        return bool(undecided) + unpaired
    chains: dict[str, int] = {}
    for slot, sides, _ in undecided:
        first, second = slot.sources
        before = max(
            chains.get(first.key, 0) if isinstance(first, SlotSource) else 0,
            chains.get(second.key, 0) if isinstance(second, SlotSource) else 0,
        )
        chains[slot.key] = before + (NOBODY not in sides)
    return max(chains.values(), default=0)
