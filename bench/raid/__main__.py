"""Plays a raid with 200 simulated phones on the default single process, and then one with 20."""

import json

import click
from rich.console import Console
from rich.table import Table

from bench.guests.servers import ServerShape, running
from bench.raid.trial import play_raid

FEW = 20
SHORT_SONG = "bench.raid.short_song"
TARGETS = {
    "taken_back": "0",
    "clock_error_p95_ms": "at most 15",
    "screen_p99_ms": "at most 250",
    "core_share": "at most 0.35",
    "growth": "at most 1.3",
    "bytes_per_phone_s": "at most 2,000",
}


@click.command()
@click.option("--quick", is_flag=True, help="A song of 30 s instead of 100, and no real browser.")
@click.option("--players", default=200, show_default=True, type=click.IntRange(FEW, 256))
@click.option("--cluster", is_flag=True, help="Separate services. It plays the whole song.")
def main(quick: bool, players: int, cluster: bool) -> None:
    shape = ServerShape(cluster, SHORT_SONG if quick else "fliperama")
    trials = []
    for size in (players, FEW):
        with running(shape) as server:
            trials.append(play_raid(server, size))
    many, few = trials
    each = [(trial["core_share"] or 0) / (trial["players"] or 1) for trial in trials]
    many["growth"] = round(each[0] / each[1], 2)
    if not quick:
        with running(ServerShape(module=SHORT_SONG)) as server:
            many |= play_raid(server, players, is_watched=True)
    table = Table("Figure", f"{players} phones", f"{FEW} phones", "Target", title="One raid")
    for name, value in many.items():
        table.add_row(name, str(value), str(few.get(name, "")), TARGETS.get(name, ""))
    Console().print(table)
    click.echo(json.dumps(many))


if __name__ == "__main__":
    main()
