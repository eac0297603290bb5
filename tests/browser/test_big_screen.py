"""The big screen in a browser: its sizes, its sound, and the match that it stays on."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import until
from tests.browser.world import Person, add_nicknames, first_admin, hold

pytestmark = pytest.mark.browser
LEGIBILITY = Path(__file__).with_name("legibility.js").read_text(encoding="utf-8")
COUNT_NOTES = """;
    window.notes = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { notes++; start.call(this, when); };
"""
MIN_TEXT_PX = {(1920, 1080): 28, (1280, 720): 18, (1024, 768): 17}
NAMES = ["Maria Eduarda dos Santos Albuquerque de Oliveira", "W" * 50, "عبد الرحمن بن خلدون", "Zé"]


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade() as arcade:
        yield arcade


@pytest.fixture(scope="module")
def gm(running_arcade):
    return first_admin(running_arcade, "Gil")


def open_screen(visit, arcade, path):
    page = visit(f"{arcade.url}{path}projector/", LEGIBILITY + COUNT_NOTES)
    with page.expect_navigation():
        page.get_by_role("button", name="Show the live matches too").click()
    return page


def assert_legible(page):
    for (width, height), min_px in MIN_TEXT_PX.items():
        page.set_viewport_size({"width": width, "height": height})
        for frame in page.frames:
            # A match takes its text size from the page within a moment.
            frame.wait_for_function(f"() => illegible({min_px}).length === 0", polling=100)


def test_names_pop_in_with_a_sound_and_a_long_list_turns_its_pages(visit, arcade, gm):
    path = hold(gm, "Grande noite de fliperama da Escola Paulo Freire", entry="party", size=128)
    page = open_screen(visit, arcade, path)
    page.keyboard.press("a")
    expect(page.locator("#sound-hint")).to_be_hidden()
    add_nicknames(gm, path, [f"{name} {number}" for number in range(20) for name in NAMES])
    expect(page.locator("#joined li")).to_have_count(80)
    assert page.evaluate("notes") > 0
    assert_legible(page)
    page.clock.install()
    page.clock.fast_forward(5000)
    expect(page.locator("#joined li").first).not_to_be_in_viewport()


def test_it_stays_on_a_match_until_it_ends_and_one_button_silences_it(visit, arcade, gm):
    players = [Person(arcade).register(f"{'W' * n}{'i' * 14}") for n in range(1, 5)]
    path = hold(gm, "Friday cup", players)
    page = open_screen(visit, arcade, path)
    gm.send(f"{path}start/")
    expect(page.locator("#called li")).to_have_count(4)
    for player in players[1:3]:
        player.post(f"{path}ready/")
    match = page.frame_locator("#stage iframe")
    expect(match.locator("#banner")).to_contain_text("Waiting for")
    assert_legible(page)
    page.get_by_role("button", name="Mute").click()
    expect(match.locator("#mute")).to_have_attribute("aria-pressed", "true")

    for player in players[::3]:
        player.post(f"{path}ready/")
    frame, marquee = page.locator("#stage iframe"), page.locator("#marquee")
    until(page, lambda: " " in marquee.get_attribute("data-matches"))
    best, shown = marquee.get_attribute("data-matches").split()
    expect(frame).to_have_attribute("src", f"/m/{shown}/?projector=1")
    series = f"{path}series/winners-1-2/"
    gm.send(series, ruling="award", winner=gm.find(series, r'<option value="(\d+)"'))
    expect(frame).to_have_attribute("src", f"/m/{best}/?projector=1")
