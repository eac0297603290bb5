"""Checks that a page fits a phone, and that axe finds no fault in it."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 740}, "reduced_motion": "reduce"}


def assert_usable(page):
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.evaluate(AXE.read_text())
    found = page.evaluate("() => axe.run('main')")["violations"]
    assert [violation["id"] for violation in found] == []
