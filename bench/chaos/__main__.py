"""Injects faults while bots play, and prints what was lost and how soon play resumed."""

import asyncio
import json
import math
import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from rich.console import Console
from rich.table import Table

from bench.chaos import audit
from bench.chaos.faults import KINDS, OFF_PATH, ON_PATH, Fault, plan
from bench.chaos.trial import Trial
from tools.cluster import Cluster
from tools.harness.arcade import Arcade
from tools.harness.tokens import add_bots, add_person

PARTS = (*ON_PATH, *OFF_PATH)
COUNTS = (audit.LOST, audit.DOUBLED, audit.MATCH_LOST, audit.ERROR)


def measure(trial: Trial, rooms: int) -> dict[str, object]:
    names = [f"Bot {number + 1}" for number in range(trial.entrants + 2 * rooms)]
    with ThreadPoolExecutor() as pool:
        gm_token = pool.submit(add_person, trial.site, "Gabi", "gm")
        tokens = dict(zip(names, add_bots(trial.site, names), strict=True))
    began = time.monotonic()
    asyncio.run(trial.hold(gm_token.result(), tokens))
    stalls = _stalls(trial)
    resumes = [_resume_s(*stall) for stall in stalls]
    return {
        "faults": len(_dealt(trial)),
        **{name: len({of for kind, of, _ in trial.findings if kind == name}) for name in COUNTS},
        "resume_p95_s": _percentile(resumes, 95),
        "resume_max_s": _percentile(resumes, 100),
        "outage_p95_s": _percentile([at - fault.struck_at for fault, at in stalls], 95),
        "interruptions": len(stalls),
        "matches": len(trial.observations),
        "tournaments": len(trial.tournaments),
        "seconds": round(time.monotonic() - began),
    }


def _dealt(trial: Trial) -> list[Fault]:
    return [fault for faults in trial.rounds for fault in faults if fault.back_at]


def _stalls(trial: Trial) -> list[tuple[Fault, float]]:
    """For each interruption of a match, the fault that led its round, and when play resumed."""
    leaders = [faults[0] for faults in trial.rounds if faults[0].back_at]
    return [
        (earlier[-1], stall.resumed_at)
        for seen in trial.observations.values()
        for stall in seen.stalls
        if (earlier := [fault for fault in leaders if fault.struck_at <= stall.noticed_at])
    ]


def _resume_s(fault: Fault, resumed_at: float) -> float:
    return max(0, resumed_at - (fault.struck_at if fault.has_replica else fault.back_at))


def _percentile(values: Sequence[float], rank: int) -> float | None:
    return round(sorted(values)[math.ceil(len(values) * rank / 100) - 1], 1) if values else None


def _table(trial: Trial) -> Table:
    columns = "Faults", "Running", "Interrupted", "Slowest resume, s", "From the fault, s"
    table, dealt, stalls = Table("Fault", *columns, title="Chaos"), _dealt(trial), _stalls(trial)
    for pair in sorted({(fault.part, fault.kind) for fault in dealt}):
        faults = [fault for fault in dealt if (fault.part, fault.kind) == pair]
        own = [(fault, at) for fault, at in stalls if fault in faults]
        resume_s = _percentile([_resume_s(*stall) for stall in own], 100)
        outage_s = _percentile([at - fault.struck_at for fault, at in own], 100)
        cells = len(faults), sum(fault.running for fault in faults), len(own), resume_s, outage_s
        table.add_row(": ".join(pair), *("" if cell is None else str(cell) for cell in cells))
    return table


@click.command(context_settings={"show_default": True})
@click.option("--quick", is_flag=True, help="Only 3 kills of the single process.")
@click.option("--faults", type=click.IntRange(1, 1000), default=54)
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--kind", "kinds", type=click.Choice(list(KINDS)), multiple=True, default=list(KINDS))
@click.option("--seed", default=1, help="Decides the order of the faults.")
@click.option("--keep", type=Path, help="A new folder in which to leave the data and the logs.")
def main(
    *, quick: bool, faults: int, parts: list[str], kinds: list[str], seed: int, keep: Path | None
) -> None:
    if keep and keep.exists():
        raise click.BadParameter("It exists already.", param_hint="--keep")
    random.seed(seed)
    with ExitStack() as stack:
        folder = (keep or Path(stack.enter_context(TemporaryDirectory()))).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o711)  # PostgreSQL may run as another user.
        if quick:
            arcade, rounds = stack.enter_context(Arcade(folder)), plan(3, ["arcade"], ["kill"])
            trial = Trial(arcade, rounds, points=2, entrants=2, longest_calm_s=0)
        else:
            cluster, rounds = stack.enter_context(Cluster(folder)), plan(faults, parts, kinds)
            trial = Trial(cluster, rounds, points=3, entrants=4, longest_calm_s=3)
        figures = measure(trial, rooms=1 if quick else 3)
    for figure, subject, what in trial.findings:
        click.echo(f"{figure}: {subject} {what}", err=True)
    Console(width=100).print(_table(trial))
    click.echo(json.dumps(figures))
    if trial.findings:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
