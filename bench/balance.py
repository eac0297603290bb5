"""Plays each stage of Rhythm Smasher as simulated players, and reports how often they win."""

import json
from collections.abc import Callable
from functools import partial
from random import Random

import click
from rich.console import Console
from rich.table import Table

from fliperama.contracts.game import SEEDS, Input
from fliperama.games.smasher import GAME, rules
from fliperama.games.smasher.modes import DIFFICULTIES

Player = Callable[[rules.State, Random], list[tuple[int, int]]]
"""A simulated player's presses, as (ms, key)."""


def reader(
    state: rules.State, dice: Random, *, spread_ms: int, forgets: float
) -> list[tuple[int, int]]:
    targets = [*state.notes, *((ms, rules.DEFEND) for ms, _ in state.chart.attacks)]
    remembered = [target for target in targets if dice.random() >= forgets]
    return [(ms + round(dice.gauss(0, spread_ms)), key) for ms, key in remembered]


def masher(state: rules.State, dice: Random) -> list[tuple[int, int]]:
    """Fifteen presses a second, evenly spaced and on the lanes only: the best way to mash."""
    return [(n * 1000 // 15, dice.randrange(3)) for n in range(state.chart.length_ms * 15 // 1000)]


PLAYERS: dict[str, Player] = {
    "novice": partial(reader, spread_ms=50, forgets=0.02),
    "expert": partial(reader, spread_ms=20, forgets=0.005),
    "masher": masher,
}


def win_rate(player: Player, stage: int, plays: int) -> float:
    options = GAME.mode("campaign").checked_options({"stage": stage})
    setup, wins = GAME.set_up("campaign", options, (0,)), 0
    for play in range(plays):
        dice = Random(play)
        state = rules.start(setup, dice.randrange(SEEDS))
        inputs = [Input(0, ms, key) for ms, key in sorted(player(state, dice))]
        state, _ = rules.advance(state, inputs, [state.chart.length_ms])
        wins += rules.ranks(state) == (1,)
    return wins / plays


@click.command()
@click.option("--quick", is_flag=True, help="50 plays of each stage instead of 200.")
def main(quick: bool) -> None:
    plays = 50 if quick else 200
    rates: dict[str, float] = {}
    table = Table(
        "Player", *(level.label for level in DIFFICULTIES), title=f"Wins in {plays} plays"
    )
    for name, player in PLAYERS.items():
        row = {f"{name}_{d.id}": win_rate(player, n, plays) for n, d in enumerate(DIFFICULTIES)}
        table.add_row(name, *(f"{rate:.1%}" for rate in row.values()))
        rates |= row
    Console().print(table)
    best = max(rate for key, rate in rates.items() if key.startswith("masher"))
    click.echo(json.dumps({**rates, "masher_best": best}))


if __name__ == "__main__":
    main()
