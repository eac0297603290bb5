"""Choosing a song, and what brings a player back to it: retries, ghosts and challenges."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import until
from tests.browser.test_smasher import (
    KEYS,
    PHONE,
    PLAYER,
    begin,
    expect_clean_win,
    on_keys,
    perform,
)

pytestmark = pytest.mark.browser
GAMEPAD = """
    window.down = -1;
    let onPoll = () => {};
    navigator.getGamepads = () => {
        onPoll();
        const buttons = Array.from({ length: 16 }, (_, n) => ({ pressed: n === down }));
        return [{ axes: [0, 0], buttons }];
    };
    /** Presses a button for one of the page's polls. Its frames may be out of step with ours. */
    window.tap = async (button) => {
        for (down of [button, -1]) await new Promise((resolve) => { onPoll = resolve; });
    };
"""


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade(module="tests.short_song") as arcade:
        yield arcade


@pytest.fixture
def hub(arcade):
    return f"{arcade.url}/games/smasher/"


def with_a_thousand_songs(route):
    found = route.fetch().json()
    found["library"] = [
        [n, f"Canção <b>{n}", "Band", "0" * 64, 60_000, 0, 120, True, [[1000 + n, "", 1, 90, 4, 2]]]
        for n in range(1, 1001)
    ]
    route.fulfill(json=found)


def test_a_thousand_songs_are_searched_sorted_and_starred_with_few_rows_in_the_page(visit, hub):
    page = visit(hub)
    page.route("**/catalogue/", with_a_thousand_songs)
    page.route("**/board/*", lambda route: route.fulfill(json={"places": []}))
    page.route("**/songs/audio/**", lambda route: route.fulfill(body=""))
    page.reload()
    rows, title = page.locator(".song-rows [role=option]"), page.locator(".song-heading h3")
    page.get_by_role("listbox").press("End")
    expect(title).to_have_text("Canção <b>1000")
    assert rows.count() < 30
    page.get_by_role("searchbox").fill("CANCAO 777")
    expect(rows).to_have_count(1)
    rows.click()
    expect(page.locator(".song-levels")).to_contain_text("Rating 3 · 4 lanes · Holds")
    page.get_by_role("button", name="Favourite", exact=True).click()
    page.reload()
    expect(title).to_have_text("Canção <b>777")
    page.get_by_label("Order").select_option("Tempo")
    page.get_by_role("listbox").press("Home")
    expect(title).to_have_text("Velvet Orbit")
    page.get_by_role("button", name="Favourites only").click()
    expect(rows).to_have_count(1)


def test_a_gamepad_chooses_a_song_and_a_difficulty_and_plays(visit, hub):
    page = visit(hub, GAMEPAD)
    expect(page.locator(".song-heading h3")).to_have_text("Sunset Drive")
    page.evaluate("async () => { for (const button of [-1, 13, 15, 15]) await tap(button) }")
    expect(page.locator(".song-heading h3")).to_have_text("Chrome Tide")
    expect(page.get_by_role("radio", name="Expert Rating")).to_be_checked()
    page.evaluate("() => { down = 0 }")
    expect(page.locator("#boss")).to_have_text("Medusa Modem")


def test_a_room_s_song_is_picked_by_thumb_with_the_same_list(visit, hub):
    page = visit(hub, **PHONE)
    begin(page, "Duel", "Invite a friend online")
    page.get_by_role("button", name="Browse").tap()
    picker = page.get_by_role("dialog", name="Songs")
    picker.get_by_role("option", name="Midnight Reactor").tap()
    picker.locator("label", has_text="Expert").tap()
    picker.get_by_role("button", name="Choose").tap()
    room = page.url.replace("/r/", "/api/v1/rooms/").rstrip("/")
    chosen = {"song": 2, "difficulty": 3}.items()
    until(page, lambda: page.request.get(room).json()["options"].items() >= chosen)


def test_a_win_is_graded_challenges_a_friend_and_is_retried_in_place(visit, hub):
    page = visit(hub, PLAYER)
    begin(page, "Boss fight", level="Hard")
    perform(page, on_keys(KEYS))
    expect_clean_win(page)
    expect(page.locator(".result .letter")).to_contain_text("S")
    expect(page.locator(".result")).to_contain_text("Full combo!")
    expect(page.locator("new-look:visible")).to_contain_text(["Frost", "Halo"])
    expect(page.locator("play-graph .great")).to_have_attribute("d", re.compile("^M"))
    link, score = f"{page.url}challenge/", page.locator("#score").inner_text()

    won_at = page.url
    page.evaluate("() => { window.isSamePage = true; listener.plays = false }")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator("#score")).to_have_text("0")
    expect(page.locator(".result")).to_have_count(0)
    assert page.url != won_at
    assert page.evaluate("() => window.isSamePage")
    page.close()

    friend = visit(link)
    expect(friend.locator("form.panel")).to_contain_text(f"Score: {score}")
    friend.get_by_role("button", name="Beat it").click()
    expect(friend.locator("#ghost")).to_contain_text("▼")
    expect(friend.locator("#ghost-verdict")).to_contain_text("is unbeaten")


def test_a_finger_that_lifts_early_drops_a_hold_and_one_that_stays_completes_it(visit, hub):
    page = visit(hub, PLAYER, **PHONE)
    begin(page, "Score attack", level="Expert", Lives="No-fail")
    lifts_ms = iter([20, 20, 50, *[300] * 99])

    def press(session, keys, timestamp):
        fingers = [{"x": 60 + 120 * key, "y": 500, "id": key} for key in keys if key < 3]
        lift_s = timestamp + next(lifts_ms) / 1000
        for kind, points, at in (("touchStart", fingers, timestamp), ("touchEnd", [], lift_s)):
            event = {"type": kind, "touchPoints": points, "timestamp": at}
            fingers and session.send("Input.dispatchTouchEvent", event)

    perform(page, press)
    expect(page.locator(".result h1")).to_have_text("Song complete")
    figures = page.request.get(f"{page.url}replay/").json()["result"]["figures"][0]
    assert (figures["misses"], figures["dropped"], figures["held"]) == (0, 1, 1)
