"""Opens matches in Chromium, with `player.js` in the first seat."""

from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page

from tools.harness.arcade import Site, Visitor

PLAYER = Path(__file__).with_name("player.js")
KEYS = {"pong": [("ArrowDown", 1), ("ArrowUp", -1)], "smasher": [("ArrowLeft", 1)]}
"""Each with the way in which it changes what is drawn."""
DESKTOP: dict[str, Any] = {"viewport": {"width": 1280, "height": 720}}
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}


def new_page(browser: Browser, is_phone: bool = False) -> Page:
    """A visitor with an empty cache."""
    page = browser.new_context(**(PHONE if is_phone else DESKTOP)).new_page()
    page.set_default_timeout(60_000)
    page.add_init_script(path=PLAYER)
    return page


def against_bots(
    browser: Browser,
    site: Site,
    game: str,
    bots: int,
    *,
    is_phone: bool = False,
    **options: int | str,
) -> Page:
    host = Visitor(site)
    room = host.post(f"/games/{game}/rooms/", play="online", **options).headers["location"]
    for seat in range(1, bots + 1):
        host.post(f"{room}bot/{seat}/", level="hard").raise_for_status()
    host.post(f"{room}start/")
    page = new_page(browser, is_phone)
    cookies = host.http.cookies.items()
    page.context.add_cookies([{"name": n, "value": v, "url": site.url} for n, v in cookies])
    page.goto(f"{site.url}/m/{host.match_in(room)}/")
    return page


def frames_to_show_keys(page: Page, game: str, presses: int) -> list[int]:
    """For each real key press, the frames until the paddle moves or the lane flashes."""
    page.evaluate("() => player.reach(1)")  # The end of the count-in.
    page.evaluate("(game) => player.watch(game)", game)
    frames = []
    for key, direction in (KEYS[game] * presses)[:presses]:
        page.evaluate("(direction) => player.expectKey(direction)", direction)
        page.keyboard.down(key)
        frames.append(page.evaluate("() => player.framesToShow()"))
        page.keyboard.up(key)
    return frames
