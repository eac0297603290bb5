import re

import pytest
from playwright.sync_api import expect

from fliperama.contracts.replay import play_back, read_replay
from tests.browser.steps import bring_in, choose, meet, scores, targets, until, wait_for_play

pytestmark = pytest.mark.browser
TOP, BOTTOM = 5_000, 49_000


def download_replay(page):
    page.locator(".result").get_by_role("link", name="History").click()
    link = page.get_by_role("link", name="Download replay").get_attribute("href")
    return read_replay(page.request.get(page.url.replace("/history/", link)).body())


def test_a_guest_plays_the_ai_to_the_end_and_asks_for_a_rematch(visit, arcade):
    page = visit(arcade.url)
    choose(page, "Hard", points=2)
    wait_for_play(page)
    first_match = page.url
    page.keyboard.down("ArrowUp")
    expect(page.locator(".result h1")).to_contain_text("wins")
    assert page.locator(".result tbody th").all_inner_texts() == [
        "Points", "Returns", "Misses", "Longest rally", "Fastest ball",
    ]  # fmt: skip
    shown = page.locator(".result tbody tr").first.locator("td").all_inner_texts()
    assert list(map(int, shown)) == scores(page)
    assert max(scores(page)) == 2
    page.get_by_role("button", name="Rematch").click()
    page.wait_for_url(lambda url: "/m/" in url and url != first_match)
    page.goto(first_match)
    game, replay = download_replay(page)
    assert [str(seat["points"]) for seat in play_back(game, replay).figures] == shown


@pytest.mark.slow  # test_game_settings.py and controls.test.js also steer two paddles.
def test_two_players_share_a_keyboard(visit, arcade):
    page = visit(arcade.url)
    choose(page, "Two players, one screen")
    wait_for_play(page)
    page.keyboard.down("w")
    page.keyboard.down("ArrowDown")
    expect(page.locator(".result h1")).to_have_text(re.compile(r"Player \d wins"))
    _, replay = download_replay(page)
    assert {(move.seat, move.value) for move in replay.inputs} == {(0, TOP), (1, BOTTOM)}


@pytest.mark.slow  # The next test plays online, and the service's tests restart a server.
def test_two_browsers_play_online_and_share_a_history_after_a_restart(visit, new_arcade):
    with new_arcade() as arcade:
        pages = meet(visit, arcade)
        pages[1].keyboard.press("s")
        for page in pages:
            expect(page.locator(".result h1")).to_contain_text("wins")
        assert len({page.locator(".result table").inner_text() for page in pages}) == 1
        score = " : ".join(map(str, scores(pages[0])))
        assert arcade.stop() == 0
        arcade.start()
        for page in pages:
            page.goto(f"{arcade.url}/history/")
            expect(page.locator(".history .score")).to_have_text(score)
        assert len({page.locator(".pairing").inner_text() for page in pages}) == 1
        assert {page.locator(".verdict").inner_text() for page in pages} == {"Won", "Lost"}


@pytest.mark.slow  # The lobby's tests cover rematches, and the match service's forfeits.
def test_an_online_rematch_needs_both_and_leaving_forfeits(visit, arcade):
    host, friend = meet(visit, arcade)
    first_match = host.url
    assert host.evaluate("() => navigation.entries().map((entry) => entry.url)") == [
        f"{arcade.url}/games/pong/",
        first_match,
    ]
    friend.get_by_role("button", name="Rematch").click()
    expect(host.locator("#rematch")).to_contain_text("wants a rematch")
    host.sent.clear()
    host.get_by_role("button", name="Rematch").click()
    friend.wait_for_url(lambda url: url != first_match)
    wait_for_play(host)
    host.keyboard.press("Escape")
    host.get_by_role("button", name="Leave and forfeit").click()
    expect(friend.locator(".result.won")).to_contain_text("left and forfeited")
    expect(friend.locator("#rematch")).to_contain_text("has left the room")


def test_a_hidden_tab_pauses_and_a_reload_returns_to_the_same_score(visit, arcade):
    page = visit(arcade.url)
    choose(page, "Hard", points=21)
    wait_for_play(page)
    until(page, lambda: sum(scores(page)))
    statuses = []
    page.on("websocket", lambda socket: socket.on("framereceived", statuses.append))
    before = scores(page)
    page.reload()
    expect(page.locator("#banner")).to_contain_text("Get ready")
    assert scores(page) == before
    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", { value: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    until(page, lambda: any('"paused"' in message for message in statuses))
    page.get_by_role("button", name="Leave the match").click()
    page.wait_for_url(f"{arcade.url}/")


def test_a_second_tab_takes_over_and_the_first_is_told(visit, arcade):
    page = visit(arcade.url)
    choose(page, "Easy", points=21)
    wait_for_play(page)
    page.context.new_page().goto(page.url)
    expect(page.locator("#banner")).to_contain_text("open in another tab")


def test_mouse_and_gamepad_move_the_paddle(visit, arcade):
    page = visit(arcade.url)
    choose(page, "Easy", points=21)
    wait_for_play(page)
    box = page.locator("canvas").bounding_box()
    page.mouse.move(400, box["y"] + box["height"] - 2)
    until(page, lambda: BOTTOM in targets(page, 0))
    page.evaluate("() => { navigator.getGamepads = () => [null, {axes: [0, -1], buttons: []}] }")
    until(page, lambda: TOP in targets(page, 0))


def test_two_fingers_put_down_in_the_count_in_move_a_paddle_each(visit, arcade):
    # Only the first size counts, since a test's slow frames soon make the canvas coarser.
    watch_density = """new MutationObserver(([{ target }]) => {
        window.firstDensity ??= target.width / target.clientWidth;
    }).observe(document, { subtree: true, attributeFilter: ["width"] })"""
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    page = visit(arcade.url, watch_density, device_scale_factor=2, **phone)
    choose(page, "Two players, one screen", points=21)
    wait_for_play(page)
    page.reload()  # The count-in after a reload is long enough to put the fingers down in.
    expect(page.locator("#banner")).to_contain_text("Get ready")
    fingers = [{"x": 15, "y": 600, "id": 0}, {"x": 345, "y": 200, "id": 1}]
    touch = {"type": "touchStart", "touchPoints": fingers}
    page.context.new_cdp_session(page).send("Input.dispatchTouchEvent", touch)
    until(page, lambda: (targets(page, 0), targets(page, 1)) == ([TOP], [BOTTOM]))
    assert page.evaluate("() => firstDensity") == 2


@pytest.mark.slow  # controls.test.js covers the turned court.
def test_on_an_upright_phone_up_is_left_from_the_far_seat_too(visit, arcade):
    host = visit(arcade.url)
    choose(host, "Invite a friend online", points=21)
    link = host.get_by_label("Link to this room").input_value()
    phone = {"width": 360, "height": 740}
    _, page = bring_in(host, visit(link, viewport=phone, has_touch=True, is_mobile=True))
    touch = {"type": "touchStart", "touchPoints": [{"x": 15, "y": 600}]}
    page.context.new_cdp_session(page).send("Input.dispatchTouchEvent", touch)
    assert until(page, lambda: targets(page, 1)) == [TOP]


def test_sound_plays_until_it_is_muted_and_full_screen_fills_the_screen(visit, arcade):
    page = visit(arcade.url)
    page.add_init_script("""
        const start = OscillatorNode.prototype.start;
        OscillatorNode.prototype.start = function (at) { window.sounds++; start.call(this, at); };
        window.sounds = 0;
    """)
    choose(page, "Hard", points=21)
    wait_for_play(page)
    page.keyboard.press("f")
    until(page, lambda: page.evaluate("() => sounds > 0 && !!document.fullscreenElement"))
    page.keyboard.press("m")
    page.reload()
    expect(page.get_by_role("button", name="Mute")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("w")
    until(page, lambda: sum(scores(page)))
    assert page.evaluate("() => sounds") == 0


@pytest.mark.slow  # It waits out the grace. The match service's tests fill a node.
def test_a_full_arcade_says_so_and_starts_the_match_once_there_is_room(
    visit, new_arcade, monkeypatch
):
    monkeypatch.setenv("FLIPERAMA_MOST_MATCHES", "1")
    with new_arcade() as arcade:
        first, second = visit(arcade.url), visit(arcade.url)
        choose(first, "Hard", points=21)
        wait_for_play(first)
        choose(second, "Hard")
        expect(second.locator("#banner")).to_contain_text("The arcade is full")
        expect(first.locator("#banner")).to_be_hidden()
        third = visit(arcade.url)
        choose(third, "Hard")
        expect(third.locator("#banner")).to_contain_text("The arcade is full")
        expect(third.locator(".side-score").first).to_be_hidden()
        third.keyboard.press("p")
        third.get_by_role("button", name="Leave the match").click()
        third.wait_for_url(f"{arcade.url}/")
        until(third, lambda: third.reload() and not third.get_by_text("Resume").count())
        first.close()
        expect(second.locator(".result h1")).to_contain_text("wins")
