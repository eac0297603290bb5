"""`python -m bench.arena`."""

import json
from dataclasses import replace

import click
from rich.console import Console

from bench.arena import audit, figures
from bench.arena.night import Night, Plan, hold
from bench.guests.generator import SATURATED
from bench.guests.servers import ServerShape
from bench.guests.skills import HASTY, MIDDLING

FULL = Plan(people=200, phones=1, join_s=30, minutes=5, options={}, skills=MIDDLING, match_s=100)
QUICK = Plan(
    people=40,
    phones=0,
    join_s=6,
    minutes=1,
    options={"points": 2, "speed": 2},
    skills=HASTY,
    match_s=20,
    overtime_s=20,
)
MAX_ERRORS_SHOWN = 12


def measure(plan: Plan, shape: ServerShape) -> Night:
    night = hold(plan, shape)
    for error, count in audit.errors(night).most_common(MAX_ERRORS_SHOWN):
        click.echo(f"{plan.format}: {error} ({count})", err=True)
    return night


@click.command()
@click.option("--quick", is_flag=True, help="40 people, one minute, short matches, no comparison.")
@click.option("--guests", type=click.IntRange(4, 256), help="Another number of people.")
@click.option("--minutes", type=click.IntRange(1, 240), help="Another length.")
@click.option("--browsers", type=click.IntRange(0, 2), help="Another number of real browsers.")
@click.option("--cluster", is_flag=True, help="A cluster in place of the single process.")
def main(
    quick: bool, guests: int | None, minutes: int | None, browsers: int | None, cluster: bool
) -> None:
    plan, targets = (QUICK, figures.QUICK_TARGETS) if quick else (FULL, figures.TARGETS)
    plan = replace(plan, people=guests or plan.people, minutes=minutes or plan.minutes)
    plan, shape = (
        replace(plan, phones=plan.phones if browsers is None else browsers),
        ServerShape(cluster),
    )
    arena = measure(plan, shape)
    double = None if quick else measure(replace(plan, format="double", phones=0), shape)
    result, console = figures.of_night(arena, double), Console()
    console.print(figures.table(result, targets))
    if missed := figures.missed_targets(result, targets):
        console.print(f"Missed: {', '.join(missed)}")
    click.echo(json.dumps(result))
    if result["crowd_busiest"] > SATURATED:
        raise click.ClickException("The simulated guests ran out of CPU time, so the run is void")


if __name__ == "__main__":
    main()
