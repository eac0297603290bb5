"""Plays both games as simulated players, and reports how often they win."""

import json
from functools import partial
from statistics import median

import click
from rich.console import Console
from rich.table import Table

from bench.balance import pong, raids
from bench.balance.fights import FIGHTS, win_rate
from bench.balance.players import Player, masher, reader

PLAYERS: dict[str, Player] = {
    "novice": partial(reader, spread_ms=50, forgets=0.02),
    "expert": partial(reader, spread_ms=20, forgets=0.005),
    "masher": masher,
}
ROOMS = {
    "raid_3": (raids.mixed, 3, 300),
    "raid_30": (raids.mixed, 30, 150),
    "raid_200": (raids.mixed, 200, 90),
    "raid_beginners": (raids.beginner, 30, 90),
    "raid_mashers": (raids.mashing, 30, 30),
}
"""Who is in each room, how many they are, and how many raids they play."""


def fight_rates(plays: int) -> dict[str, float]:
    rates: dict[str, float] = {}
    table = Table("Fight", *PLAYERS, title=f"Wins in {plays} plays")
    for fight_name, fight in FIGHTS.items():
        row = {f"{name}_{fight_name}": win_rate(who, fight, plays) for name, who in PLAYERS.items()}
        table.add_row(fight_name, *(f"{rate:.1%}" for rate in row.values()))
        rates |= row
    Console().print(table)
    return rates


def raid_rates(quick: bool) -> dict[str, float]:
    rates = {}
    columns = "Room", "Raids", "Won", "Median win: song left", "Median loss: health left"
    table = Table(*columns, title="Raids against the Normal boss")
    for name, (kind, size, count) in ROOMS.items():
        outcomes = [raids.play(kind, size, n) for n in range(count // 3 if quick else count)]
        wins, losses = ([o.margin for o in outcomes if o.is_won is won] for won in (True, False))
        rates[name] = len(wins) / len(outcomes)
        margins = (
            f"{median(wins):.1f} s" if wins else "",
            f"{median(losses):.1f}%" if losses else "",
        )
        table.add_row(name, str(len(outcomes)), f"{rates[name]:.1%}", *margins)
    Console().print(table)
    return rates


@click.command()
@click.option("--quick", is_flag=True, help="A seventh to a third of the plays.")
def main(quick: bool) -> None:
    rates = fight_rates(30 if quick else 200)
    best = max(rate for key, rate in rates.items() if key.startswith("masher"))
    rates |= {"masher_best": best, **raid_rates(quick), **pong.figures(quick)}
    click.echo(json.dumps(rates))


if __name__ == "__main__":
    main()
