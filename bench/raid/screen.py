"""A real Chromium that watches a raid as its big screen does."""

import json
import os
import shutil

from playwright.sync_api import sync_playwright

from bench.browser.frames import by_frame
from bench.capacity import cores
from bench.guests.percentiles import percentile

FLAGS = ["--disable-background-networking", "--autoplay-policy=no-user-gesture-required"]
SETTLE_S, WATCH_S = 8, 15


def watch(url: str, cookies: dict[str, str]) -> dict[str, float | None]:
    """With no graphics card the picture is drawn on the CPU, beside the server and the phones."""
    os.sched_setaffinity(0, {cores.SERVER, cores.LOAD})
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.context.add_cookies([{"name": n, "value": v, "url": url} for n, v in cookies.items()])
        page.goto(url)
        page.wait_for_timeout(1000 * SETTLE_S)
        browser.start_tracing(page=page, categories=["devtools.timeline", "v8.execute"])
        page.wait_for_timeout(1000 * WATCH_S)
        events = json.loads(browser.stop_tracing())["traceEvents"]
        width = page.evaluate("() => document.querySelector('canvas').width")
    script_ms = by_frame(events, "tdur")
    starts_s = [event["ts"] / 1e6 for event in events if event["name"] == "FireAnimationFrame"]
    return {
        "screen_script_p99_ms": percentile(script_ms, 0.99),
        "screen_fps": round((len(starts_s) - 1) / (max(starts_s) - min(starts_s)), 1),
        "screen_canvas_px": width,
    }
