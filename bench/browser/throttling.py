"""Slows a page's CPU, and checks that the clocks in Chromium's trace show it.

Chromium throttles by interrupting the page's main thread every 200 µs and making it spin. The spin
counts as the thread's CPU time, so both of the trace's clocks include it. The interruptions come
from another thread, which a busy machine can delay, so the real slowdown is measured too.
"""

import json
from dataclasses import dataclass
from statistics import median

from playwright.sync_api import Browser, CDPSession, Page

RATE = 4
RUNS = 7
FIXED_WORK = """() => new Promise((resolve) => setTimeout(function fixedWork() {
    let sum = 0;
    for (let n = 0; n < 500_000; n++) sum += Math.sin(n);
    resolve(sum);
}))"""


@dataclass
class Slowdown:
    """How many times longer the same script takes when throttled, by each clock."""

    wall: float
    cpu: float


def set_rate(session: CDPSession, rate: int) -> None:
    session.send("Emulation.setCPUThrottlingRate", {"rate": rate})


def measure_slowdown(browser: Browser, page: Page, session: CDPSession) -> Slowdown:
    """Takes a throttled page, and leaves it at full speed."""
    slow_wall, slow_cpu = time_fixed_work(browser, page)
    set_rate(session, 1)
    wall, cpu = time_fixed_work(browser, page)
    return Slowdown(slow_wall / wall, slow_cpu / cpu)


def time_fixed_work(browser: Browser, page: Page) -> tuple[float, float]:
    """The median by the clock and in CPU time."""
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    for _ in range(RUNS):
        page.evaluate(FIXED_WORK)
    calls = [
        event
        for event in json.loads(browser.stop_tracing())["traceEvents"]
        if event["name"] == "FunctionCall"
        and event["args"].get("data", {}).get("functionName") == "fixedWork"
    ]
    return median(call["dur"] for call in calls), median(call["tdur"] for call in calls)
