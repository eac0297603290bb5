"""`python -m bench.capacity`: every server in turn, on one core, under the same players."""

import json

import click
from rich.console import Console

from bench.capacity import cores
from bench.capacity.figures import FEW, MANY, Figures, Runs
from bench.capacity.scenarios import QUICK_MATCHES, USUAL, Ceiling, Scenarios
from bench.capacity.servers import NODE, SINGLE
from bench.capacity.soak import soak

PAIRS = 5
FIRST_CHANNELS_LOAD = 12
FIRST_LOADS = {"colyseus": 400, "colyseus-events": 500, SINGLE: 500, NODE: 625}
"""Where the search for each server's ceiling begins."""


def compare_in_pairs(runs: Runs, scenarios: Scenarios, pairs: int, matches: int = USUAL) -> Figures:
    for number in range(pairs):
        runs.add(scenarios.pair(matches, is_ours_first=number % 2 == 0))
    return runs.quick_figures(matches)


def compare(runs: Runs, rounds: int, finds_ceilings: bool) -> Figures:
    scenarios = Scenarios()
    for name in (SINGLE, NODE):
        runs.add(scenarios.overload(name))
    ceilings = {"channels": scenarios.ceiling("channels", FIRST_CHANNELS_LOAD)}
    if not ceilings["channels"].held:
        raise click.ClickException("Channels held no load at all. Is the machine busy?")
    channels_load = ceilings["channels"].held[-1].matches
    compare_in_pairs(runs, scenarios, PAIRS)
    for _ in range(rounds):
        runs.add(scenarios.pong("channels", [channels_load]))
        runs.add(scenarios.pong(NODE, sorted({channels_load, FEW, MANY})))
        for name in ("colyseus-events", SINGLE, "echo"):
            runs.add(scenarios.pong(name, [USUAL]))
        for scene in (scenarios.party, scenarios.spectators, scenarios.duels):
            runs.add(scene())
    for name, first in FIRST_LOADS.items() if finds_ceilings else ():
        ceilings[name] = scenarios.ceiling(name, first)
    most = {name: _described(ceiling) for name, ceiling in ceilings.items()}
    return runs.figures(channels_load) | {"most_matches": most}


def _described(ceiling: Ceiling) -> dict[str, object]:
    p99_ms = {sample.matches: round(sample.p99_ms, 1) for sample in ceiling.held}
    return {"matches": max(p99_ms, default=0), "then": ceiling.limit, "p99_ms": p99_ms}


@click.command()
@click.option("--quick", is_flag=True, help="One short run of the node and of Colyseus.")
@click.option("--pairs", is_flag=True, help="Only the five paired runs of the node and Colyseus.")
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True)
@click.option(
    "--ceilings/--no-ceilings", default=True, help="Find the most that each server holds."
)
@click.option(
    "--soak",
    "minutes",
    type=click.FloatRange(0.1),
    help="Instead, watch memory for this many minutes of matches starting and ending.",
)
def main(quick: bool, pairs: bool, rounds: int, ceilings: bool, minutes: float | None) -> None:
    if cores.SERVER == cores.LOAD:
        raise click.ClickException("This needs two cores: one for the server, one for the load.")
    runs, console = Runs(), Console(width=max(150, Console().width))
    if minutes:
        figures = soak(minutes)
    else:
        if quick:
            figures = compare_in_pairs(runs, Scenarios(warm_s=3, window_s=5), 1, QUICK_MATCHES)
        elif pairs:
            figures = compare_in_pairs(runs, Scenarios(), PAIRS)
        else:
            figures = compare(runs, rounds, ceilings)
        console.print(runs.table())
    for name, figure in figures.items():
        if name != "rows":
            console.print(f"{name}: {figure}", markup=False)
    click.echo(json.dumps(figures | {"flaws": runs.flaws()}))
    if runs.flaws():
        raise click.ClickException("These runs are no fair picture:\n" + "\n".join(runs.flaws()))


if __name__ == "__main__":
    main()
