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
    page = visit(arcade.url, draws=True)
    pictures = set()

    def look():
        pictures.add(page.evaluate("() => document.querySelector('canvas').toDataURL()"))
        return len(pictures) > 5

    assert until(page, look)


@pytest.mark.slow  # test_keyboard.py registers and plays by keyboard too.
def test_registering_playing_and_logging_out_need_only_a_keyboard(visit, arcade):
    page = visit(arcade.url)
    tab_to(page, "Register")
    page.get_by_label("Name").focus()
    for text, key in (("Chicó", "Tab"), ("chico@example.org", "Tab"), ("neon horizon", "Enter")):
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.locator("#who")).to_have_text("Chicó")
    tab_to(page, "Play Pong")
    wait_for_play(page)
    page.keyboard.press("Escape")
    tab_to(page, "Leave the match")
    page.wait_for_url(f"{arcade.url}/")
    tab_to(page, "Log out")
    expect(page.get_by_role("link", name="Log in")).to_be_visible()


def test_scripts_speak_portuguese_too(visit, arcade):
    page = visit(arcade.url, locale="pt-BR")
    page.get_by_role("button", name="Jogar Pong").click()
    expect(page.locator("#announcer")).to_have_text(re.compile(r"Ponto para .+ \d a \d\."))


@pytest.mark.slow  # test_pages.py joins by code, and test_keyboard.py follows a room.
def test_a_room_is_joined_by_code_and_shows_changes_without_a_reload(visit, arcade):
    host, friend = visit(arcade.url), visit(arcade.url)
    choose(host, "Invite a friend online")
    friend.get_by_label("Have a code?").fill(host.locator("#room-code").inner_text().lower())
    friend.keyboard.press("Enter")
    friend.get_by_role("button", name="Take the seat").click()
    expect(host.locator(".seats")).to_contain_text(friend.locator("#who").inner_text())
    host.get_by_label("Points to win").select_option("11")
    expect(friend.get_by_label("Points to win")).to_have_value("11")
    host.get_by_role("button", name="Leave the room").click()
    expect(friend.get_by_role("button", name="Start the match")).to_be_disabled()


@pytest.mark.slow  # The audit in test_accessibility.py covers these pages.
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
        "/settings/",
        "/history/",
        "/accounts/signup/",
        "/accounts/login/",
        "/r/NOSUCH/",
    ):
        page.goto(arcade.url + path)
        audit()


def test_the_way_back_to_a_room_arrives_without_moving_the_page(visit, arcade):
    page, held = visit(arcade.url), []
    choose(page, "Invite a friend online")
    expect(page.locator("#room-code")).to_be_visible()
    page.route_web_socket("**/live?*", lambda socket: held.append(socket))
    page.goto(f"{arcade.url}/history/")
    until(page, lambda: held)
    before = page.locator("main").bounding_box()["y"]
    held[0].connect_to_server()
    expect(page.locator("#way-back")).to_contain_text("Back to room")
    assert page.locator("main").bounding_box()["y"] == before


def test_a_time_that_arrives_later_is_never_shown_in_utc(visit, arcade):
    page = visit(f"{arcade.url}/accounts/login/", timezone_id="America/Sao_Paulo")
    moment = '<time datetime="2026-01-02T15:04:00Z">3:04 p.m. UTC</time>'
    page.route("**/later/", lambda route: route.fulfill(body=moment, content_type="text/html"))
    first_seen = page.evaluate("""() => new Promise((seen) => {
      const main = document.querySelector("main");
      new MutationObserver(() => seen(main.textContent)).observe(main, { childList: true });
      htmx.ajax("get", "/later/", main);
    })""")
    assert "12:04" in first_seen
