"""Glickman's Glicko-2 rating system, and its use for teams."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, hypot, log, pi, sqrt
from statistics import fmean

from fliperama.contracts.stats import FIRST_RATING

SCALE = 400 / log(10)
FIRST_DEVIATION = 350.0
TAU = 0.5
TOLERANCE = 1e-6


@dataclass(frozen=True)
class GlickoRating:
    rating: float = FIRST_RATING
    deviation: float = FIRST_DEVIATION
    volatility: float = 0.06


def rate(skill: GlickoRating, results: Sequence[tuple[GlickoRating, float]]) -> GlickoRating:
    """Rate one period. Each result is an opponent and 1 for a win, ½ for a draw or 0 for a loss."""
    information = surprise = 0.0
    for opponent, score in results:
        weight = 1 / sqrt(1 + 3 * (opponent.deviation / SCALE / pi) ** 2)
        expected = 1 / (1 + exp(weight * (opponent.rating - skill.rating) / SCALE))
        information += weight**2 * expected * (1 - expected)
        surprise += weight * (score - expected)
    phi = skill.deviation / SCALE
    volatility = _volatility(skill.volatility, phi, 1 / information, surprise / information)
    phi = 1 / sqrt(1 / (phi**2 + volatility**2) + information)
    return GlickoRating(skill.rating + SCALE * phi**2 * surprise, SCALE * phi, volatility)


def rest(skill: GlickoRating, periods: float) -> GlickoRating:
    """Widen the deviation, since time without a match makes a rating less certain."""
    deviation = hypot(skill.deviation, SCALE * skill.volatility * sqrt(max(0, periods)))
    return replace(skill, deviation=min(FIRST_DEVIATION, deviation))


def rate_match(
    skills: Sequence[GlickoRating], teams: Sequence[int], ranks: Sequence[int]
) -> list[GlickoRating]:
    """Return each seat's new rating.

    A seat plays each other team as one opponent, whose rating differs from the seat's by as much as
    the two teams' mean ratings do.
    """
    seats = range(len(skills))
    means = {team: fmean(skills[s].rating for s in seats if teams[s] == team) for team in teams}
    places = dict(zip(teams, ranks, strict=True))

    def result(seat: int, team: int) -> tuple[GlickoRating, float]:
        others = [skills[s] for s in seats if s != seat and teams[s] in (team, teams[seat])]
        deviation = sqrt(fmean(other.deviation**2 for other in others))
        opponent = GlickoRating(skills[seat].rating + means[team] - means[teams[seat]], deviation)
        return opponent, 0.5 if ranks[seat] == places[team] else float(ranks[seat] < places[team])

    return [rate(skills[s], [result(s, team) for team in means if team != teams[s]]) for s in seats]


def _volatility(sigma: float, phi: float, variance: float, delta: float) -> float:
    """The root of Glickman's f, by the Illinois method."""
    start, spread = log(sigma**2), phi**2 + variance

    def f(x: float) -> float:
        pull = exp(x) * (delta**2 - spread - exp(x)) / (2 * (spread + exp(x)) ** 2)
        return pull - (x - start) / TAU**2

    a, b = start, start - TAU
    if delta**2 > spread:
        b = log(delta**2 - spread)
    else:
        while f(b) < 0:
            b -= TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return exp(a / 2)
