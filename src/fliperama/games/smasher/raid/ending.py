"""A raid's places, podium and awards."""

from collections.abc import Sequence

from msgspec import Struct

from fliperama.games.smasher.raid.hero import Hero

PODIUM = 3
AWARDS = {"best_combo": 10, "accuracy": 600, "parries": 1, "falls": 2}
"""Each goes to the highest value of that figure, if it is at least this."""


class Ending(Struct, frozen=True, rename="camel"):
    podium: list[tuple[int, int, int]]
    """Places, seats and shares."""
    awards: list[tuple[str, int, int]]
    """Figures, seats and values."""


def places_of(heroes: Sequence[Hero]) -> dict[int, int]:
    """The place of each seat that has taken part, best first. Equal shares have one place."""
    shares = {
        seat: (hero.share + 5_000) // 10_000  # Two perfect plays may differ by rounding.
        for seat, hero in enumerate(heroes)
        if hero.has_played and not hero.is_removed
    }
    firsts: dict[int, int] = {}
    ordered = sorted(shares, key=shares.__getitem__, reverse=True)
    return {seat: firsts.setdefault(shares[seat], place) for place, seat in enumerate(ordered, 1)}


def ending_of(heroes: Sequence[Hero]) -> Ending:
    """Awards go to people off the podium while there are any, and one to each.

    Only someone who met at least half as many notes as is usual can have one.
    """
    places = places_of(heroes)
    figures = {seat: heroes[seat].figures() for seat in places}
    podium = [(places[seat], seat, figures[seat]["share"]) for seat in list(places)[:PODIUM]]
    met = {seat: sum(heroes[seat].run.play.grades) + figures[seat]["misses"] for seat in places}
    usual = sorted(met.values())[len(met) // 2] if met else 0
    ranked = [seat for seat in places if 2 * met[seat] >= usual and heroes[seat].damage]
    open_to, awards = ranked[PODIUM:] or ranked, []
    for figure, least in AWARDS.items():
        value, seat = max(((figures[seat][figure], seat) for seat in open_to), default=(0, 0))
        if value >= least:
            awards.append((figure, seat, value))
            open_to.remove(seat)
    return Ending(podium, awards)
