"""Finds a place in a bracket for someone who comes after its start."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from fliperama.contracts.tournaments.state import BracketSection, DecidedBy
from fliperama.services.tournaments.formats import swiss
from fliperama.services.tournaments.formats.bracket import Bracket, Pairing
from fliperama.services.tournaments.formats.layout import SlotSource


class LatePlace(NamedTuple):
    bye: Pairing | None = None
    """The bye that becomes their first series. With none, they join the series still to come."""


def late_place(
    bracket: Bracket, pairings: Mapping[str, Pairing], has_begun: Callable[[str], bool]
) -> LatePlace | None:
    """Return None if it is too late. `has_begun` says whether play has begun in a series."""
    if bracket.is_elimination:
        byes = _byes_that_do_not_matter_yet(bracket, pairings, has_begun)
        return LatePlace(max(byes, key=lambda bye: bye.sides[0])) if byes else None
    return _swiss_place(bracket, pairings) if bracket.is_swiss else LatePlace()


def _swiss_place(bracket: Bracket, pairings: Mapping[str, Pairing]) -> LatePlace | None:
    """A bye is not taken late in a round, since everyone would wait for that series."""
    present = [pairings[key] for key in bracket.keys_of_round(bracket.paired_rounds)]
    rounds = swiss.round_count(bracket.count + 1, bracket.settings.swiss_rounds)
    has_more_rounds = bracket.paired_rounds < rounds
    is_early = 2 * sum(pairing.result is not None for pairing in present) <= len(present)
    if _is_bye(bracket, present[-1]) and (is_early or not has_more_rounds):
        return LatePlace(present[-1])
    return LatePlace() if has_more_rounds else None


def _byes_that_do_not_matter_yet(
    bracket: Bracket, pairings: Mapping[str, Pairing], has_begun: Callable[[str], bool]
) -> list[Pairing]:
    fed: defaultdict[str, list[Pairing]] = defaultdict(list)
    for pairing in pairings.values():
        for source in pairing.slot.sources:
            if isinstance(source, SlotSource):
                fed[source.key].append(pairing)

    def is_untouched(pairing: Pairing) -> bool:
        if pairing.result is None:
            return not has_begun(pairing.slot.key)
        return pairing.result.how is DecidedBy.BYE and all(map(is_untouched, fed[pairing.slot.key]))

    return [
        pairing
        for pairing in pairings.values()
        if (pairing.slot.section, pairing.slot.round) == (BracketSection.WINNERS, 1)
        if _is_bye(bracket, pairing) and is_untouched(pairing)
    ]


def _is_bye(bracket: Bracket, pairing: Pairing) -> bool:
    is_bye = pairing.result is not None and pairing.result.how is DecidedBy.BYE
    return is_bye and pairing.sides[0] not in bracket.gone
