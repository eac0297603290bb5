"""Plays Pong's Arcade rules as simulated players, who differ in their reflexes or their tactics."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from random import Random
from statistics import median
from typing import NamedTuple

from rich.console import Console
from rich.table import Table

from fliperama.contracts.game import SEEDS
from fliperama.games.pong import GAME, motion, rules
from fliperama.games.pong.arcade import bot
from fliperama.games.pong.arcade.bot import STYLES, Style
from fliperama.games.pong.arcade.courts import COURTS
from fliperama.games.pong.arcade.rivals import RIVALS

PLAIN = Style(reaction_ticks=17, error=2_000)
"""A middling player's reflexes: 283 ms to react, and an aim that errs by a fifth of the paddle."""
SKILLED = replace(PLAIN, slices=0.5, smashes=1, counters=1, seeks=1)
MIDDLING = replace(PLAIN, slices=0.25, smashes=0.7, counters=0.5, seeks=0.5)
CHILD = Style(reaction_ticks=30, error=4_400, timing_ticks=8, reads=0)
TACTICS = {
    "plain": PLAIN,
    "slices": replace(PLAIN, slices=1),
    "smashes": replace(PLAIN, smashes=1),
    "counters": replace(PLAIN, counters=1),
    "power-ups": replace(PLAIN, seeks=1),
}
STRONG = replace(SKILLED, reaction_ticks=13, error=1_000, timing_ticks=3)
SHARP = Style(reaction_ticks=13, error=1_000, slips=0.1)
CLIMBERS = CHILD, MIDDLING, STRONG
ARCADE = {"rules": 1}


class Played(NamedTuple):
    has_left_won: bool
    seconds: float


def play(styles: Sequence[Style], number: int, mode: str, chosen: Mapping[str, int]) -> Played:
    setup = GAME.set_up(mode, GAME.mode(mode).checked_options(chosen), (0, 0))
    state, tick = rules.start(setup, Random(number).randrange(SEEDS)), 0
    while (ranks := rules.ranks(state)) is None:
        assert state.arcade
        since, tick = tick, motion.crossing_tick(state.ball)
        plans = (bot.plan(state, state.arcade, seat, style) for seat, style in enumerate(styles))
        inputs = [move for plan in plans for move in plan if since < move.time <= tick]
        state, _ = rules.advance(state, inputs, (tick, tick))
    return Played(ranks[0] == 1, tick / motion.TICKS_PER_SECOND)


def left_wins(
    styles: Sequence[Style], numbers: range, mode: str = "duel", chosen: Mapping[str, int] = ARCADE
) -> float:
    return sum(play(styles, n, mode, chosen).has_left_won for n in numbers) / len(numbers)


def wins(one: Style, other: Style, matches: int) -> float:
    """How often the first wins, when they change ends after each match."""
    on_the_left = left_wins((one, other), range(0, matches, 2))
    return (on_the_left + 1 - left_wins((other, one), range(1, matches, 2))) / 2


def court_figures(matches: int) -> dict[str, float]:
    table = Table("Court", "Left wins", "Median length", title=f"Equal players, {matches} matches")
    shares, lengths_s = [], []
    for number, court in enumerate(COURTS, 1):
        chosen = ARCADE | {"court": number}
        played = [play((MIDDLING, MIDDLING), n, "duel", chosen) for n in range(matches)]
        shares.append(sum(match.has_left_won for match in played) / matches)
        seconds = [match.seconds for match in played]
        lengths_s += seconds
        table.add_row(court, f"{shares[-1]:.1%}", f"{median(seconds):.0f} s")
    Console().print(table)
    furthest = max(shares, key=lambda share: abs(share - 0.5))
    return {"pong_left_wins": round(furthest, 3), "pong_median_s": round(median(lengths_s), 1)}


def best_tactic(matches: int) -> float:
    """The best that one tactic does against its worst opponent. Above a half, it beats them all."""
    rates = {}
    for one, other in combinations(TACTICS, 2):
        rates[one, other] = wins(TACTICS[one], TACTICS[other], matches)
        rates[other, one] = 1 - rates[one, other]
    table = Table("Only", *TACTICS, title=f"Wins of the row's tactic, {matches} matches")
    for one in TACTICS:
        table.add_row(one, *(f"{rates[one, o]:.0%}" if o != one else "" for o in TACTICS))
    Console().print(table)
    return max(min(rates[one, other] for other in TACTICS if other != one) for one in TACTICS)


def ladder_figures(matches: int) -> dict[str, float]:
    table = Table("Rival", "Child", "Middling", "Strong", title=f"Wins in {matches} matches")
    rows = []
    for number, rival in enumerate(RIVALS):
        chosen = {"rival": number}
        pairs = [(climber, rival.style) for climber in CLIMBERS]
        rows.append([left_wins(pair, range(matches), "ladder", chosen) for pair in pairs])
        table.add_row(rival.name, *(f"{rate:.0%}" for rate in rows[-1]))
    Console().print(table)
    steps = [(sum(easier) - sum(harder)) / len(CLIMBERS) for easier, harder in pairwise(rows)]
    return {
        "pong_child_wins": round(rows[0][0], 3),
        "pong_smallest_step": round(min(steps), 3),
        "pong_last_rival_wins": round(wins(RIVALS[-1].style, STYLES["hard"], matches), 3),
    }


def figures(quick: bool) -> dict[str, float]:
    matches = 120 if quick else 500
    return {
        "pong_skill_wins": round(wins(SKILLED, PLAIN, 4 * matches), 3),
        "pong_aiming_wins": round(wins(replace(SHARP, seeks=1), SHARP, 2 * matches), 3),
        **court_figures(6 * matches),
        "pong_best_tactic": round(best_tactic(2 * matches), 3),
        **ladder_figures(80 if quick else matches),
    }
