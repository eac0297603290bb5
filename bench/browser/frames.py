"""Reads from Chromium's own trace how long all of a page's scripts take in each frame."""

import json
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Browser, Page

SCRIPTS = {"FireAnimationFrame", "FunctionCall", "RunMicrotasks", "EvaluateScript", "TimerFire"}
COLLECTIONS = {"MinorGC", "MajorGC"}


@dataclass
class Frames:
    wall_ms: list[float]
    cpu_ms: list[float]
    """Without the time in which the system ran something else."""
    decisions: dict[str, int]
    levels: dict[str, int]
    """How many frames were drawn at each level of detail."""


def record(browser: Browser, page: Page, seconds: float) -> Frames:
    browser.start_tracing(page=page, categories=["devtools.timeline", "v8.execute"])
    page.evaluate("() => [player.tally(), player.levels()]")
    page.wait_for_timeout(1000 * seconds)
    decisions, levels = page.evaluate("() => [player.tally(), player.levels()]")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    return Frames(by_frame(events, "dur"), by_frame(events, "tdur"), decisions, levels)


def by_frame(events: list[dict[str, Any]], clock: str) -> list[float]:
    """A frame also pays for the messages, keys, timers and collections since the one before."""
    events = sorted((e for e in events if "dur" in e), key=lambda e: (e["ts"], -e["dur"]))
    frames = [event for event in events if event["name"] == "FireAnimationFrame"]
    ends = [frame["ts"] + frame["dur"] for frame in frames]
    spent_ms, counted_until = [0.0] * (len(ends) + 1), 0
    for event in events:
        is_ours = (event["pid"], event["tid"]) == (frames[0]["pid"], frames[0]["tid"])
        if is_ours and event["name"] in SCRIPTS | COLLECTIONS and event["ts"] >= counted_until:
            spent_ms[bisect_left(ends, event["ts"])] += event.get(clock, event["dur"]) / 1000
            counted_until = event["ts"] + event["dur"]
    return spent_ms[1:-1]
