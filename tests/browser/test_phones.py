"""Chromium, made to behave as the vendors' docs and source say that phones and Safari do."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, until
from tests.browser.test_smasher import PHONE, begin, overlap
from tools.harness.arcade import Visitor

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade(module="tests.short_song") as arcade:
        yield arcade


@pytest.mark.slow  # It plays a whole song. test_smasher.py covers a song that fails to load.
def test_a_song_that_cannot_be_decoded_is_fetched_once_and_played_in_silence(visit, arcade):
    refuses = "AudioContext.prototype.decodeAudioData = () => Promise.reject(new DOMException());"
    page, fetched = visit(f"{arcade.url}/games/smasher/", refuses), []
    page.on("request", lambda request: request.url.endswith(".mp3") and fetched.append(request))
    begin(page, "Boss fight")
    expect(page.locator("#silence")).to_contain_text("cannot play this song's format")
    expect(page.locator(".result h1")).to_have_text("Out of lives")
    assert len(fetched) == 1


def test_the_tutorial_leaves_the_bosss_bar_clear_and_a_long_press_selects_nothing(visit, arcade):
    page = visit(f"{arcade.url}/games/smasher/", **PHONE)
    page.locator("form:has([value=tutorial]) button, button[value=tutorial]").first.click()
    lesson = page.locator(".lesson:visible")
    expect(lesson).to_be_visible()
    page.keyboard.press("Escape")
    assert not overlap(lesson, page.locator(".foe"))
    # Chromium drops the properties that only Safari knows, so they are looked for in the source.
    styles = page.request.get(
        page.evaluate("() => document.querySelector('[href$=\"/match.css\"]').href")
    )
    arena = styles.text().partition(".arena {")[2].partition("}")[0]
    assert "-webkit-user-select: none" in arena
    assert "-webkit-touch-callout: none" in arena


def test_a_page_that_back_restores_after_a_logout_shows_nothing_private(visit, arcade):
    page = visit(f"{arcade.url}/accounts/signup/")
    choose_name = page.get_by_label("Name")
    choose_name.fill("Secreta")
    page.get_by_label("Password").fill("neon horizon 88")
    page.get_by_label("E-mail").fill("secreta@example.org")
    choose_name.press("Enter")
    expect(page.locator("#who")).to_have_text("Secreta")
    page.goto(f"{arcade.url}/accounts/settings/")
    expect(page.get_by_text("secreta@example.org")).to_be_visible()
    cached = "(type) => dispatchEvent(new PageTransitionEvent(type, { persisted: true }))"
    page.evaluate(cached, "pagehide")
    assert not page.get_by_text("secreta@example.org").is_visible()
    page.context.clear_cookies()
    page.evaluate(cached, "pageshow")
    page.wait_for_url("**/accounts/login/**")


def test_a_woken_page_catches_up_though_its_socket_died_without_a_word(visit, arcade):
    sleeper = """
        const now = Date.now, sockets = [];
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(url); sockets.push(this); }
        };
        window.isConnected = () => sockets.at(-1)?.readyState === WebSocket.OPEN;
        window.lockScreen = () => sockets.forEach((socket) => { socket.onmessage = null; });
        window.wake = () => { Date.now = () => now() + 60_000; };
        navigator.wakeLock.request = async (type) => { window.lock = type; };
    """
    page = visit(arcade.url, sleeper)
    choose(page, "Invite a friend online")
    expect(page.locator("#chat-toggle")).to_be_enabled()
    assert page.evaluate("() => lock") == "screen"
    until(page, lambda: page.evaluate("() => isConnected()"))
    page.evaluate("() => lockScreen()")
    Visitor(arcade).post(f"{page.url.removeprefix(arcade.url)}join/")
    start = page.get_by_role("button", name="Start the match")
    assert start.is_disabled()
    page.evaluate("() => wake()")
    until(page, start.is_enabled)


def test_only_a_browser_without_popovers_is_told_that_it_is_too_old(visit, arcade):
    page = visit(arcade.url)
    notice = page.get_by_text("This browser is too old")
    expect(notice).to_be_hidden()

    def unknown_selector(route):
        route.fulfill(
            body=route.fetch().text().replace(":popover-open", ":unknown"), content_type="text/css"
        )

    page.route("**/world.css", unknown_selector)
    page.reload()
    expect(notice).to_be_in_viewport()
