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

from bench.browser import frames, throttling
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
    "phone_script_p99_ms": "under 8",
    "phone_slowdown": str(throttling.RATE),
    "key_frames": "1",
    "first_load_kb": "under 300",
}
SONG = max(SONGS, key=lambda song: sum(n for _, n in song.charts["hard"]) / song.length_ms)
BUSY_FROM = {"pong": 180, "smasher": SONG.attacks[0][0] - 1500}
"""The first serve, and the wind-up of the first attack, each in its game's unit of time."""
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


def open_match(browser: Browser, arcade: Arcade, game: str, is_phone: bool = False) -> Page:
    """Opens fast doubles, or a duel on the densest chart."""
    if game == "pong":
        return match_pages.against_bots(
            browser, arcade, game, 3, is_phone=is_phone, mode="doubles", points=21, speed=2
        )
    song = SONGS.index(SONG)
    return match_pages.against_bots(
        browser, arcade, game, 1, is_phone=is_phone, mode="duel", song=song, difficulty=2, no_fail=1
    )


def record_play(browser: Browser, page: Page, game: str, seconds: float) -> frames.Frames:
    page.evaluate("(time) => player.reach(time)", BUSY_FROM[game])
    page.evaluate("(game) => player.play(game)", game)
    recorded = frames.record(browser, page, seconds)
    if not hits_in(recorded):
        raise click.ClickException(f"Nobody played {game}: {recorded.decisions}")
    return recorded


def hits_in(recorded: frames.Frames) -> int:
    return sum(recorded.decisions.get(kind, 0) for kind in ("return", "great", "good", "ok"))


def percentile(ms: list[float], percent: int) -> float:
    return round(quantiles(ms, n=100, method="inclusive")[percent - 1], 2)


def play(browser: Browser, page: Page, game: str, seconds: float) -> Figures:
    recorded = record_play(browser, page, game, seconds)
    page.context.close()
    return {
        "script_p50_ms": percentile(recorded.wall_ms, 50),
        "script_p99_ms": percentile(recorded.wall_ms, 99),
        "script_cpu_p50_ms": percentile(recorded.cpu_ms, 50),
        "script_cpu_p99_ms": percentile(recorded.cpu_ms, 99),
        "frames": len(recorded.wall_ms),
        "hits": hits_in(recorded),
    }


def play_on_phone(browser: Browser, arcade: Arcade, game: str, seconds: float) -> Figures:
    """The page is slowed from its count-in, and chooses its own detail, as on a real phone.

    The main figures are by the clock, which is what a player waits for. CPU time includes the
    slowdown too (see `throttling`), but not the time in which other programs had the core.
    """
    page = open_match(browser, arcade, game, is_phone=True)
    throttling.set_rate(session := page.context.new_cdp_session(page), throttling.RATE)
    page.evaluate("() => player.sit()")
    recorded = record_play(browser, page, game, seconds)
    page.evaluate("() => player.doze()")
    slowdown = throttling.measure_slowdown(browser, page, session)
    page.context.close()
    levels = {int(level): count for level, count in recorded.levels.items()}
    return {
        "phone_script_p50_ms": percentile(recorded.wall_ms, 50),
        "phone_script_p99_ms": percentile(recorded.wall_ms, 99),
        "phone_script_cpu_p50_ms": percentile(recorded.cpu_ms, 50),
        "phone_script_cpu_p99_ms": percentile(recorded.cpu_ms, 99),
        "phone_slowdown": round(slowdown.wall, 1),
        "phone_cpu_slowdown": round(slowdown.cpu, 1),
        "phone_detail": max(levels, key=lambda level: levels[level]),
        "phone_lowest_detail": min(levels),
        "phone_fps": round(len(recorded.wall_ms) / seconds),
        "phone_hits": hits_in(recorded),
    }


def keys_of(page: Page, game: str, presses: int) -> Figures:
    page.evaluate("() => player.sit()")
    return {"key_frames": max(match_pages.frames_to_show_keys(page, game, presses))}


def measure_desktop(browser: Browser, arcade: Arcade, quick: bool) -> dict[str, Figures]:
    """A quick run plays Pong in the song's quiet opening, while the duel's page draws nothing."""
    presses, pong_s, smasher_s = (3, 5, 4) if quick else (10, 60, 90)
    figures: dict[str, Figures] = {game: {} for game in GAMES}

    def measure_pong() -> None:
        page = open_match(browser, arcade, "pong")
        figures["pong"] |= keys_of(page, "pong", presses)
        figures["pong"] |= play(browser, page, "pong", pong_s)

    if not quick:
        measure_pong()
    duel = open_match(browser, arcade, "smasher")
    figures["smasher"] |= keys_of(duel, "smasher", presses)
    if quick:
        duel.evaluate("() => player.doze()")
        measure_pong()
    figures["smasher"] |= play(browser, duel, "smasher", smasher_s)
    return {game: figures[game] | loads_of(browser, arcade, game) for game in GAMES}


@click.command()
@click.option("--quick", is_flag=True, help="A few seconds of each game, and one start.")
@click.option("--phone-only", is_flag=True, help="Measure only the slowed phone.")
def main(quick: bool, phone_only: bool) -> None:
    by_game: dict[str, Figures] = {game: {} for game in GAMES}
    overall: Figures = {}
    with TemporaryDirectory() as folder, Arcade(Path(folder)) as arcade:
        if not phone_only:
            starts_s = [later_start_s(arcade) for _ in range(1 if quick else 7)]
            overall["later_start_s"] = round(median(starts_s), 2)
        with sync_playwright() as playwright:
            chromium = shutil.which("chromium") or shutil.which("chromium-browser")
            browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
            if not phone_only:
                by_game = measure_desktop(browser, arcade, quick)
            for game in GAMES:
                by_game[game] |= play_on_phone(browser, arcade, game, 10 if quick else 60)
    table = Table("", *GAMES, "target")
    if overall:
        table.caption = f"A later start takes {overall['later_start_s']:.2f} s (under 3)"
    for name in by_game["pong"]:
        table.add_row(name, *(str(by_game[game][name]) for game in GAMES), TARGETS.get(name, ""))
    Console(width=100).print(table)
    figures = {f"{game}_{name}": n for game in GAMES for name, n in by_game[game].items()}
    click.echo(json.dumps(figures | overall))


if __name__ == "__main__":
    main()
