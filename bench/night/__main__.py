"""Has bots play a double elimination, and checks the arcade's record against what they saw."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import httpx
from rich.console import Console
from rich.table import Table

from bench.night.entrant import Entrant, Observations
from tools.harness.arcade import Arcade
from tools.harness.tokens import add_bots, add_person, client_options

TIMEOUT_S = 600
POLLS_PER_SECOND = 40
"""By all the bots together."""
ANYWHERE = range(54_001)
CORNERS = (0, 54_000)
"""No serve lands there, so a match is as short as it can be."""
PLAN = {
    "name": "Bot night",
    "game": "pong",
    "options": {"points": 1, "speed": 2},
    "format": "double",
    "no_show_s": 10,
}
Json = dict[str, Any]


def measure(arcade: Arcade, size: int, is_hurried: bool) -> dict[str, object]:
    names = [f"Bot {number}" for number in range(1, size + 1)]
    with ThreadPoolExecutor() as pool:
        gm_token = pool.submit(add_person, arcade, "Gabi", "gm")
        tokens = dict(zip(names, add_bots(arcade, names), strict=True))
    logged = len(arcade.output)
    with httpx.Client(**client_options(arcade, gm_token.result())) as gm:
        code = gm.post("/tournaments", json=PLAN).raise_for_status().json()["code"]
        heights = CORNERS if is_hurried else ANYWHERE
        night, began = (
            Observations(code, size / POLLS_PER_SECOND, heights, is_hurried),
            time.monotonic(),
        )
        asyncio.run(_hold(night, arcade, gm, tokens))
        seconds = time.monotonic() - began
        record = gm.get(f"/tournaments/{code}").raise_for_status().json()
        no_shows, dropped_links = _no_shows(record), _dropped_links(gm, record)
    night.errors += arcade.output[logged:].splitlines()
    night.errors += _disagreements(night, record, no_shows, dropped_links)
    for error in night.errors:
        click.echo(error, err=True)
    return {
        "entrants": len(record["entrants"]),
        "series": len(record["series"]),
        "matches": len(_match_ids(record)),
        "no_shows": len(no_shows),
        "dropped_links": len(dropped_links),
        "requests": night.requests,
        "seconds": round(seconds, 1),
        "errors": len(night.errors),
        "manual_steps": sum(line["by"] == record["gm"] for line in record["log"]),
        "finished": record["phase"] == "finished",
    }


async def _hold(
    night: Observations, arcade: Arcade, gm: httpx.Client, tokens: dict[str, str]
) -> None:
    """Once all have joined, the GM names the start time, and does nothing more."""
    async with AsyncExitStack() as stack:
        entrants = []
        for name, token in tokens.items():
            http = httpx.AsyncClient(**client_options(arcade, token))
            entrants.append(Entrant(name, await stack.enter_async_context(http), night))
        await asyncio.gather(*(entrant.join() for entrant in entrants))
        plan = PLAN | {"starts_at": (datetime.now(UTC) + timedelta(seconds=0.5)).isoformat()}
        (
            await asyncio.to_thread(gm.put, f"/tournaments/{night.code}", json=plan)
        ).raise_for_status()
        with suppress(TimeoutError):  # The record then says that it has not finished.
            async with asyncio.timeout(TIMEOUT_S):
                await asyncio.gather(*(entrant.stay() for entrant in entrants))


def _match_ids(record: Json) -> set[str]:
    bouts = (bout for series in record["series"] for bout in series["bouts"])
    return {match_id for bout in bouts for match_id in bout["match_ids"]}


def _no_shows(record: Json) -> list[str]:
    """The names of those who forfeited."""
    names = {entrant["id"]: entrant["player"]["name"] for entrant in record["entrants"]}
    return [
        names[side["entrant_id"]].removesuffix(" [BOT]")
        for series in record["series"]
        for number, side in enumerate(series["sides"])
        if series["how"] == "no_show" and number != series["winner"]
    ]


def _dropped_links(gm: httpx.Client, record: Json) -> list[tuple[str, int]]:
    """The match and seat of each player who was cut off and came back."""
    return [
        (match_id, drop["seat"])
        for match_id in _match_ids(record)
        for drop in gm.get(f"/matches/{match_id}").json()["outcome"]["disconnections"]
        if drop["away_ms"] is not None
    ]


def _disagreements(
    night: Observations, record: Json, no_shows: list[str], dropped_links: list[tuple[str, int]]
) -> list[str]:
    size, played = len(record["entrants"]), len(_match_ids(record))
    has_reset = any(series["key"] == "final-2-1" for series in record["series"])
    expected = {
        "The no-shows": (no_shows, [night.absentee]),
        "The dropped links": (dropped_links, [night.dropped]),
        "The matches": (_match_ids(record), night.ended),
        "The number of series": (played + len(no_shows), 2 * size - 2 + has_reset),
    }
    return [f"{what}: {got}, not {due}" for what, (got, due) in expected.items() if got != due]


@click.command()
@click.option("--quick", is_flag=True, help="8 bots instead of 64.")
def main(quick: bool) -> None:
    with TemporaryDirectory() as folder, Arcade(Path(folder)) as arcade:
        figures = measure(arcade, 8 if quick else 64, is_hurried=quick)
    table = Table("Figure", "Value", title="A tournament night")
    for name, value in figures.items():
        table.add_row(name.replace("_", " "), str(value))
    Console(width=100).print(table)
    click.echo(json.dumps(figures))


if __name__ == "__main__":
    main()
