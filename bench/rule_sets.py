"""Compares the CPU time of Pong matches under Arcade and Classic rules, on one match node."""

import json
from statistics import median

import click
from rich.console import Console
from rich.table import Table

from bench.capacity import servers
from bench.capacity.generator import LoadGenerator
from bench.capacity.trial import Sample, Trial

MATCHES = 100
RULES = {"Classic": 0, "Arcade": 1}
WARM_S = 10
"""Long enough for meters to fill."""


def sample(rules: int, window_s: float) -> Sample:
    with servers.ours(servers.NODE, is_limited=False) as server, LoadGenerator() as load:
        server.options["rules"] = rules
        trial = Trial(server, load, WARM_S, window_s)
        trial.grow_to(MATCHES)
        found = trial.sample()
    if found.flaw:
        raise click.ClickException(f"That was not normal play: {found.flaw}.")
    return found


@click.command()
@click.option("--quick", is_flag=True, help="One pair of 15 s samples, instead of four of 30 s.")
def main(quick: bool) -> None:
    table = Table("Rules", "CPU ms a match and second", "Returns", "Points")
    ratios = []
    for pair in range(1 if quick else 4):
        names = reversed(RULES) if pair % 2 else RULES
        samples = {name: sample(RULES[name], 15 if quick else 30) for name in names}
        for name, each in samples.items():
            table.add_row(name, f"{each.cpu_ms:.3f}", str(each.seen.returns), str(each.seen.points))
        ratios.append(round(samples["Arcade"].cpu_ms / samples["Classic"].cpu_ms, 2))
    Console().print(table)
    click.echo(json.dumps({"arcade_cpu": round(median(ratios), 2), "ratios": ratios}))


if __name__ == "__main__":
    main()
