"""`python -m bench.crowd`."""

import json
import math
from dataclasses import dataclass, field, replace

import click
from rich.console import Console

from bench.crowd import faults, figures
from bench.crowd.evening import Evening, Plan, hold
from bench.crowd.figures import Figures
from bench.guests.generator import SATURATED
from bench.guests.servers import ServerShape

SCENARIOS = ["single", "growth", "swiss", "double", "spectators", "largest", "overload"]
FEW_GUESTS = 20
JOIN_S = 30
QUICK_PLAY_S = 25
LARGER_CROWDS = (300, 400, 500, 600)
"""The arcade admits no more than 600 new guests a minute from one address."""
SMALLER_CROWDS = (150, 100, 50)
MAX_ERRORS_SHOWN = 12


@dataclass
class Run:
    guests: int
    is_quick: bool
    phones: int
    shape: ServerShape
    columns: dict[str, Figures] = field(default_factory=dict)
    small: Evening | None = None

    def plan(self, guests: int, play_s: float) -> Plan:
        if self.is_quick:
            # Few guests need no time to join, and both evenings must fit in two minutes.
            join_s = 8 if guests == FEW_GUESTS else JOIN_S
            return Plan(guests, join_s, join_s + QUICK_PLAY_S, phones=self.phones)
        return Plan(guests, JOIN_S, JOIN_S + play_s, phones=self.phones)

    def measure(self, name: str, plan: Plan, small: Evening | None = None) -> Evening:
        evening = hold(plan, self.shape)
        self.columns[name] = figures.of_evening(evening, small)
        for error, count in faults.errors(evening).most_common(MAX_ERRORS_SHOWN):
            click.echo(f"{name}: {error} ({count})", err=True)
        return evening

    def largest_crowd(self) -> int:
        def holds(guests: int) -> bool:
            name = "single" if guests == self.guests else str(guests)
            if name not in self.columns:
                self.measure(name, self.plan(guests, play_s=30), self.small)
            return not figures.missed_targets(self.columns[name])

        if not holds(largest := self.guests):
            return next((n for n in SMALLER_CROWDS if n < self.guests and holds(n)), 0)
        for guests in (n for n in LARGER_CROWDS if n > self.guests):
            if not holds(guests):
                break
            largest = guests
        return largest

    def overload(self, guests: int) -> None:
        """Everyone comes at once, and the GM starts when they are all in."""
        patience_s = 30 + 60 * math.ceil(guests / max(LARGER_CROWDS))
        plan = Plan(guests, 5, patience_s + 120, phones=0, patience_s=patience_s)
        evening = self.measure("overload", replace(plan, no_show_s=20, is_overload=True))
        self.columns["overload"]["recovery_s"] = figures.recovery_s(evening)

    def play(self, scenarios: list[str]) -> Figures:
        if "growth" in scenarios:
            self.small = self.measure("few", replace(self.plan(FEW_GUESTS, play_s=45), phones=0))
        if "single" in scenarios or "growth" in scenarios:
            self.measure("single", self.plan(self.guests, play_s=300), self.small)
        for name in ("swiss", "double"):
            if name in scenarios:
                self.measure(name, replace(self.plan(self.guests, play_s=60), format=name))
        if "spectators" in scenarios:
            self.measure("spectators", Plan(self.guests, 10, 20, format=None, phones=self.phones))
        found = {"largest_crowd": self.largest_crowd()} if "largest" in scenarios else {}
        if "overload" in scenarios:
            self.overload(3 * max(self.guests, found.get("largest_crowd", 0)))
        others = {name: column for name, column in self.columns.items() if name != "single"}
        return self.columns.get("single", {}) | found | others


@click.command()
@click.option("--quick", is_flag=True, help="Only the first rounds of the single elimination.")
@click.option("--guests", type=click.IntRange(min=4), default=200, show_default=True)
@click.option("--only", type=click.Choice(SCENARIOS), multiple=True, help="Run just this scenario.")
@click.option("--cluster", is_flag=True, help="A cluster, whose CPU and memory are summed.")
@click.option("--no-browsers", is_flag=True, help="Simulate every guest.")
@click.option("--module", default="fliperama", help="Run the single process under this module.")
def main(
    quick: bool, guests: int, only: tuple[str, ...], cluster: bool, no_browsers: bool, module: str
) -> None:
    run = Run(guests, quick, 0 if no_browsers else 2, ServerShape(cluster, module))
    result = run.play(list(only) or (["growth"] if quick else SCENARIOS))
    console = Console(width=40 + 12 * len(run.columns) + 12)
    console.print(figures.requests_table(run.columns.get("single") or [*run.columns.values()][-1]))
    console.print(figures.table(run.columns))
    if missed := figures.missed_targets(run.columns.get("single", {})):
        console.print(f"Missed: {', '.join(missed)}")
    click.echo(json.dumps(result))
    # An overload is meant to swamp the machine, and its latencies are not held to any target.
    busy = [name for name, column in run.columns.items() if column["crowd_busiest"] > SATURATED]
    if saturated := [name for name in busy if name != "overload"]:
        raise click.ClickException(
            f"The simulated guests ran out of CPU time, so these are void: {', '.join(saturated)}"
        )


if __name__ == "__main__":
    main()
