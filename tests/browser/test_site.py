import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, until, wait_for_play

pytestmark = pytest.mark.browser
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def tab_to(page, text):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("() => document.activeElement.textContent.trim()") == text:
            page.keyboard.press("Enter")
            return
    raise AssertionError(f"Tab never reaches {text}")


def test_the_home_page_has_a_demo_playing(visit, arcade):
    page = visit(arcade.url)
    pictures = set()

    def look():
        pictures.add(page.evaluate("() => document.querySelector('canvas').toDataURL()"))
        return len(pictures) > 5

    assert until(page, look)


def test_registering_playing_and_logging_out_need_only_a_keyboard(visit, arcade):
    page = visit(arcade.url)
    tab_to(page, "Register")
    page.get_by_label("Name").focus()
    for text, key in (("Chicó", "Tab"), ("chico@example.org", "Tab"), ("neon horizon", "Enter")):
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.locator("#who")).to_have_text("Chicó")
    tab_to(page, "Easy")
    wait_for_play(page)
    page.keyboard.press("Escape")
    tab_to(page, "Leave the match")
    page.wait_for_url(f"{arcade.url}/")
    tab_to(page, "Log out")
    expect(page.get_by_role("link", name="Log in")).to_be_visible()


def test_scripts_speak_portuguese_too(visit, arcade):
    page = visit(arcade.url, locale="pt-BR")
    page.get_by_role("button", name="Difícil").click()
    expect(page.locator("#announcer")).to_have_text(re.compile(r"Ponto para .+ \d a \d\."))


def test_a_room_is_joined_by_code_and_shows_changes_without_a_reload(visit, arcade):
    host, friend = visit(arcade.url), visit(arcade.url)
    choose(host, "Invite a friend online")
    friend.get_by_label("Room code").fill(host.locator("#room-code").inner_text().lower())
    friend.keyboard.press("Enter")
    friend.get_by_role("button", name="Take the seat").click()
    expect(host.locator(".seats")).to_contain_text(friend.locator("#who").inner_text())
    host.get_by_label("Points to win").select_option("11")
    expect(friend.get_by_label("Points to win")).to_have_value("11")
    host.get_by_role("button", name="Leave the room").click()
    expect(friend.get_by_role("button", name="Start the match")).to_be_disabled()


@pytest.mark.node
def test_axe_finds_nothing_and_nothing_overflows_a_phone(visit, arcade):
    page = visit(arcade.url, viewport={"width": 360, "height": 740})

    def audit():
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("async () => (await axe.run({ preload: false })).violations")
        assert [(v["id"], v["nodes"][0]["html"]) for v in found] == [], page.url
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, page.url

    choose(page, "Invite a friend online")
    expect(page.locator("#room")).to_be_visible()
    audit()
    page.goto(arcade.url)
    choose(page, "Two players, one screen")
    wait_for_play(page)
    page.keyboard.press("p")
    audit()
    page.keyboard.press("p")
    expect(page.locator(".result")).to_be_visible()
    audit()
    for path in (
        "/",
        "/games/smasher/",
        "/games/pong/",
        "/rooms/",
        "/watch/",
        "/friends/",
        "/history/",
        "/accounts/signup/",
        "/accounts/login/",
        "/r/NOSUCH/",
    ):
        page.goto(arcade.url + path)
        audit()
