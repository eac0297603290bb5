"""Times the same pages on two real servers, one of which holds ten times as many matches."""

import json
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import httpx
from rich.console import Console
from rich.table import Table

from bench.history.populate import populate
from tools.harness.arcade import Arcade

PAGES = {
    "history": "/history/",
    "history_filtered": "/history/?game=pong&result=won&type=rated",
    "history_opponent": "/history/?opponent=rival3",
    "profile": "/accounts/profile/",
    "statistics": "/statistics/?game=pong",
    "statistics_rival": "/statistics/?game=pong&rival=rival3",
    "leaderboard": "/leaderboards/?game=pong",
    "song_board": "/leaderboards/?game=smasher&board=score.sunset-drive.medium",
}


def time_page(browsers: list[httpx.Client], path: str, loads: int) -> list[float]:
    """The median time in ms on each server.

    Requests alternate, so that a busy moment slows both.
    """
    times: list[list[float]] = [[] for _ in browsers]
    for _ in range(loads + 1):
        for browser, taken in zip(browsers, times, strict=True):
            started = time.perf_counter()
            page = browser.get(path).raise_for_status()
            taken.append(1000 * (time.perf_counter() - started))
            if "regular" not in page.text or 'class="error"' in page.text:
                raise click.ClickException(f"{path} is not the page that was to be timed")
    return [round(median(taken[1:]), 1) for taken in times]


def growth(pages: dict[str, list[float]]) -> float:
    """The worst ratio of a page's time on the larger server to its time on the smaller."""
    return max(round(large / small, 2) for small, large in pages.values())


@click.command()
@click.option("--quick", is_flag=True, help="Load each page 9 times instead of 50.")
@click.option(
    "--thousands", default=10, type=click.IntRange(1, 100), help="Of matches on the smaller server."
)
def main(quick: bool, thousands: int) -> None:
    sizes = [1_000 * thousands, 10_000 * thousands]
    with TemporaryDirectory() as folder, ExitStack() as stack:
        arcades = [Arcade(Path(folder, str(size))) for size in sizes]
        pool = stack.enter_context(ProcessPoolExecutor(2, max_tasks_per_child=1))
        logins = pool.map(populate, [arcade.data_dir for arcade in arcades], sizes)
        browsers = []
        for arcade, cookies in zip(arcades, logins, strict=True):
            stack.enter_context(arcade)
            browser = httpx.Client(
                base_url=arcade.url, cookies=cookies, timeout=60, trust_env=False
            )
            browsers.append(stack.enter_context(browser))
        pages = {
            name: time_page(browsers, path, 9 if quick else 50) for name, path in PAGES.items()
        }
    table = Table("Page", *(f"ms at {size:,}" for size in sizes), "Ratio")
    for name, times in pages.items():
        table.add_row(name, *map(str, times), str(growth({name: times})))
    Console().print(table)
    click.echo(json.dumps({"matches": sizes, "ms": pages, "growth": growth(pages)}))


if __name__ == "__main__":
    main()
