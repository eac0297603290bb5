"""Plays the real client against the real server over slow links, and counts disagreements."""

import asyncio
import json
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import msgspec
from rich.console import Console
from rich.table import Table

from bench.netcode.cuts import trial
from bench.netcode.proxy import JITTER_MS, open_proxy
from bench.netcode.scoring import Sighting, score
from fliperama.contracts.replay import read_replay
from tools.harness.arcade import Arcade, Visitor, start_online_match

ROUND_TRIPS_MS = (None, 0, 50, 150, 250)
"""None is a link with no proxy in it."""
COLUMNS = ("crossings", "returns", "late_returns", "unseen", "phantom_misses", "phantom_hits")
ARCADE_COLUMNS = ("crossings", "slice", "smash", "counter", "pickups", "unseen", "phantoms")
CUT_COLUMNS = ("cut_links", "hits_shown", "taken_back", "online_pong_points")


@dataclass
class LinkResults:
    """What was measured on the links with one round-trip time."""

    round_trip_ms: int | None
    counts: Counter[str] = field(default_factory=Counter)
    acks_ms: list[float] = field(default_factory=list)

    @property
    def ack_p99_ms(self) -> float:
        return round(sorted(self.acks_ms)[math.ceil(0.99 * len(self.acks_ms)) - 1], 1)


@dataclass(frozen=True)
class Seat:
    link: LinkResults
    visitor: Visitor
    match_id: str
    number: int


def measure(
    folder: str, module: str, crossings: int, matches_per_link: int, rules: int = 0
) -> list[LinkResults]:
    links = [LinkResults(round_trip_ms) for round_trip_ms in ROUND_TRIPS_MS]
    with Arcade(Path(folder), module=module) as arcade:
        seats = []
        for link in links:
            pair = (Visitor(arcade), Visitor(arcade))
            for _ in range(matches_per_link):
                match_id = start_online_match(*pair, "pong", points=21, speed=2, rules=rules)
                seats += [Seat(link, visitor, match_id, n) for n, visitor in enumerate(pair)]
        # Each match's last crossing may still be undecided when its players leave.
        reports = asyncio.run(_play(arcade, seats, crossings + len(seats) // 2))
        for seat, report in zip(seats, reports, strict=True):
            replay = read_replay(seat.visitor.replay(seat.match_id))[1]
            saw = msgspec.convert(report["saw"], dict[int, Sighting], str_keys=True)
            seat.link.counts.update(score(replay, seat.number, saw))
            seat.link.acks_ms += report["acksMs"]
    return links


async def _play(arcade: Arcade, seats: list[Seat], crossings: int) -> Any:
    proxies = {ms: await open_proxy(arcade.port, ms) for ms in ROUND_TRIPS_MS if ms is not None}
    ports: dict[int | None, int] = {None: arcade.port}
    ports |= {ms: proxy.sockets[0].getsockname()[1] for ms, proxy in proxies.items()}
    order = [
        {
            "seat": seat.number,
            "ticketUrl": f"{arcade.url}/m/{seat.match_id}/ticket/",
            "cookie": f"fliperama_login={seat.visitor.http.cookies['fliperama_login']}",
            "socketUrl": f"ws://127.0.0.1:{ports[seat.link.round_trip_ms]}/play/{seat.match_id}",
        }
        for seat in seats
    ]
    pipe = asyncio.subprocess.PIPE
    script = Path(__file__).with_name("players.js")
    node = await asyncio.create_subprocess_exec("node", script, stdin=pipe, stdout=pipe)
    output, _ = await node.communicate(
        json.dumps({"seats": order, "crossings": crossings}).encode()
    )
    if node.returncode:
        raise click.ClickException("The players failed. Run scripts/test once to install `ws`.")
    await asyncio.sleep(max(proxies) / 1000)  # The last bytes are still in the proxies.
    return json.loads(output)


def _show(title: str, links: list[LinkResults], columns: tuple[str, ...] = COLUMNS) -> Counter[str]:
    table = Table("Link", *(name.replace("_", "\n") for name in columns), "ack p99", title=title)
    for link in links:
        label = "direct" if link.round_trip_ms is None else f"{link.round_trip_ms}±{JITTER_MS}"
        table.add_row(label, *(str(link.counts[name]) for name in columns), f"{link.ack_p99_ms}")
    Console(width=100).print(table)
    return sum((link.counts for link in links), Counter())


def _show_cuts(kinds: dict[str, Counter[str]]) -> Counter[str]:
    table = Table("Match", *(name.replace("_", " ") for name in CUT_COLUMNS), title="Cut links")
    for kind, counts in kinds.items():
        table.add_row(kind.replace("_", ", "), *(str(counts[name]) for name in CUT_COLUMNS))
    Console(width=100).print(table)
    return sum(kinds.values(), Counter())


@click.command()
@click.option(
    "--quick", is_flag=True, help="200 crossings instead of 1,500, and a fifth of the cuts."
)
@click.option("--seed", type=int, default=1, help="For the kinds and lengths of the cuts.")
def main(quick: bool, seed: int) -> None:
    # Crossings, and matches on each link. More matches reach a small number sooner.
    size, control_size = ((200, 8), (20, 4)) if quick else ((1500, 5), (300, 5))
    with TemporaryDirectory() as folder:
        links = measure(folder, "fliperama", *size)
        totals = _show("With lag compensation (times in ms)", links)
        with TemporaryDirectory() as second, ThreadPoolExecutor() as pool:  # Both mostly wait.
            playing = pool.submit(measure, second, "fliperama", *size, rules=1)
            without = measure(folder, "bench.netcode.uncompensated", *control_size)
            control = _show("Without it", without)
            arcade = _show("Arcade rules", playing.result(), ARCADE_COLUMNS)
        kinds = trial.measure(Path(folder), 1 if quick else 5, seed)
        cuts = _show_cuts(kinds)
    figures = {
        **{name: totals[name] for name in COLUMNS},
        "ack_p99_ms": links[0].ack_p99_ms,
        "arcade_crossings": arcade["crossings"],
        "arcade_phantoms": arcade["phantoms"],
        "uncompensated_crossings": control["crossings"],
        "uncompensated_phantom_misses": control["phantom_misses"],
        "uncompensated_phantom_hits": control["phantom_hits"],
        **{name: cuts[name] for name in CUT_COLUMNS},
        "taken_back_by_match": {kind: counts["taken_back"] for kind, counts in kinds.items()},
    }
    click.echo(json.dumps(figures))
    if cuts["taken_back"]:
        raise click.ClickException("Cut links took back what players had seen.")


if __name__ == "__main__":
    main()
