"""Plays raids through the rules with simulated rooms."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from bench.balance.players import Player, chord_masher, masher, reader
from fliperama.contracts.game import SEEDS, Input, Setup
from fliperama.contracts.raid_rules import ROOM
from fliperama.games.smasher import rules
from fliperama.games.smasher.built_in_songs import SONGS
from fliperama.games.smasher.raid import RAID
from fliperama.games.smasher.raid.fight import LAST_CALL_MS, BossFight
from fliperama.games.smasher.raid.run import ENTER_VALUES

TICK_MS = 100
MARK = 10
IDLE_SHARE = 0.1

Seat = tuple[int, Player]
"""A difficulty, and who plays it."""


class RaidOutcome(NamedTuple):
    is_won: bool
    margin: float
    """For a win the seconds of the song that were left, and for a loss the percent of health."""


def mixed(dice: Random) -> Seat:
    """From someone who misses a fifth of Easy to an expert on Hard. A tenth put the phone down."""
    if dice.random() < IDLE_SHARE:
        return 0, lambda state, dice: []
    skill = dice.random()
    difficulty = min(2, int(3 * skill * dice.uniform(0.5, 1.2)))
    return difficulty, partial(reader, spread_ms=80 - 60 * skill, forgets=0.2 * (1 - skill) ** 2)


def beginner(dice: Random) -> Seat:
    return 0, partial(reader, spread_ms=90, forgets=0.25)


def mashing(dice: Random) -> Seat:
    return dice.randrange(3), dice.choice([masher, chord_masher])


def setup_of(**options: int) -> Setup:
    chosen = RAID.mode.checked_options({"tap_along": 0, **options})
    return Setup(RAID.mode.id, chosen, (), RAID.furnish(chosen, None))


def inputs_of(setup: Setup, seed: int, seats: Sequence[Seat], dice: Random) -> list[Input]:
    """Everyone's inputs and the room's ticks, in order of time."""
    states = [rules.start(Setup("", {}, (0,), chart), seed) for chart in setup.material["charts"]]
    end_ms = states[0].chart.length_ms
    played = [Input(ROOM, ms, 0) for ms in range(TICK_MS, end_ms + LAST_CALL_MS, TICK_MS)]
    for seat, (difficulty, player) in enumerate(seats):
        played += (Input(seat, ms, key) for ms, key in player(states[difficulty], dice))
        played += (Input(seat, ms, MARK) for ms in (*range(2_000, end_ms, 2_000), end_ms))
    entries = [Input(seat, 0, ENTER_VALUES[level]) for seat, (level, _) in enumerate(seats)]
    return entries + sorted(played, key=lambda move: move.time)


def play(kind: Callable[[Random], Seat], size: int, number: int) -> RaidOutcome:
    """The songs take turns."""
    dice, setup = Random(f"{size} {number}"), setup_of(song=number % len(SONGS))
    seed = dice.randrange(SEEDS)
    fight, health = BossFight(setup, seed), 1000
    for move in inputs_of(setup, seed, [kind(dice) for _ in range(size)], dice):
        if move.seat != ROOM:
            fight.take(move)
        elif not (health := fight.settle(move.time).health):
            return RaidOutcome(True, (setup.material["charts"][0]["lengthMs"] - move.time) / 1000)
    return RaidOutcome(False, health / 10)
