"""`python -m bench.browser`."""

import json
import shutil
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import click
import httpx
from playwright.sync_api import Browser, Page, sync_playwright
from rich.console import Console
from rich.table import Table

from bench.browser import frames
from fliperama.games.smasher.built_in_songs import SONGS
from tools.harness import match_pages, page_loads
from tools.harness.arcade import Arcade

GAMES = ("pong", "smasher")
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--autoplay-policy=no-user-gesture-required",
]
TARGETS = {
    "script_p99_ms": "under 4",
    "key_frames": "1",
    "first_load_kb": "under 300",
}
Figures = dict[str, float]


def later_start_s(arcade: Arcade) -> float:
    arcade.stop()
    with httpx.Client(trust_env=False, verify=False) as http:
        began = time.monotonic()
        arcade.start()
        http.get(arcade.url).raise_for_status()
        return time.monotonic() - began


def loads_of(browser: Browser, arcade: Arcade, game: str) -> Figures:
    page = match_pages.new_page(browser)
    meter, figures = page_loads.Meter(page), {}
    for name in ("first_load_kb", "second_load_kb"):
        page_loads.walk_in(page, arcade, game)
        figures[name] = round(meter.take() / 1000, 1)
    page.context.close()
    return figures


def play(browser: Browser, page: Page, game: str, seconds: float) -> Figures:
    page.evaluate("(game) => player.play(game)", game)
    recorded = frames.record(browser, page, seconds)
    page.context.close()
    hits = sum(recorded.decisions.get(kind, 0) for kind in ("return", "great", "good", "ok"))
    if not hits:
        raise click.ClickException(f"Nobody played {game}: {recorded.decisions}")
    wall, cpu = (
        quantiles(ms, n=100, method="inclusive") for ms in (recorded.wall_ms, recorded.cpu_ms)
    )
    return {
        "script_p50_ms": round(wall[49], 2),
        "script_p99_ms": round(wall[98], 2),
        "script_cpu_p50_ms": round(cpu[49], 2),
        "script_cpu_p99_ms": round(cpu[98], 2),
        "frames": len(recorded.wall_ms),
        "hits": hits,
    }


def keys_of(page: Page, game: str, presses: int) -> Figures:
    page.evaluate("() => player.sit()")
    return {"key_frames": max(match_pages.frames_to_show_keys(page, game, presses))}


def measure(browser: Browser, arcade: Arcade, quick: bool) -> dict[str, Figures]:
    """A quick run plays Pong in the song's quiet opening, while the duel's page draws nothing."""
    song = max(SONGS, key=lambda song: sum(n for _, n in song.charts["hard"]) / song.length_ms)
    terms = {"song": SONGS.index(song), "difficulty": 2, "no_fail": 1}
    presses, pong_s, smasher_s = (3, 5, 4) if quick else (10, 60, 90)
    figures: dict[str, Figures] = {game: {} for game in GAMES}

    def measure_pong() -> None:
        page = match_pages.against_bots(
            browser, arcade, "pong", 3, mode="doubles", points=21, speed=2
        )
        figures["pong"] |= keys_of(page, "pong", presses)
        page.evaluate("() => player.reach(180)")  # The first serve.
        figures["pong"] |= play(browser, page, "pong", pong_s)

    if not quick:
        measure_pong()
    duel = match_pages.against_bots(browser, arcade, "smasher", 1, mode="duel", **terms)
    figures["smasher"] |= keys_of(duel, "smasher", presses)
    if quick:
        duel.evaluate("() => player.doze()")
        measure_pong()
    duel.evaluate("(ms) => player.reach(ms)", song.attacks[0][0] - 1500)
    figures["smasher"] |= play(browser, duel, "smasher", smasher_s)
    return {game: figures[game] | loads_of(browser, arcade, game) for game in GAMES}


@click.command()
@click.option("--quick", is_flag=True, help="A few seconds of each game, and one start.")
def main(quick: bool) -> None:
    with TemporaryDirectory() as folder, Arcade(Path(folder)) as arcade:
        start_s = median(later_start_s(arcade) for _ in range(1 if quick else 7))
        with sync_playwright() as playwright:
            chromium = shutil.which("chromium") or shutil.which("chromium-browser")
            browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
            by_game = measure(browser, arcade, quick)
    table = Table("", *GAMES, "target", caption=f"A later start takes {start_s:.2f} s (under 3)")
    for name in by_game["pong"]:
        table.add_row(name, *(str(by_game[game][name]) for game in GAMES), TARGETS.get(name, ""))
    Console(width=100).print(table)
    figures = {f"{game}_{name}": n for game in GAMES for name, n in by_game[game].items()}
    click.echo(json.dumps(figures | {"later_start_s": round(start_s, 2)}))


if __name__ == "__main__":
    main()
