import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, wait_for_play
from tests.browser.world import Person, first_admin
from tests.web.tournaments.driver import SETTINGS

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade() as arcade:
        yield arcade


def leave(page):
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Leave").click()
    expect(page.locator(".cabinets")).to_be_visible()


def test_a_match_is_listed_only_while_it_is_live_and_can_be_watched(visit, arcade):
    fan, host = visit(arcade.url), Person(arcade)
    live = fan.get_by_role("region", name="Live now")
    expect(live).to_be_hidden()
    room = host.open_room("pong", "online:public", points=21)
    host.send(f"{room}bot/1/", level="easy")
    host.post(f"{room}start/")
    player = visit("about:blank")
    player.context.add_cookies(host.cookies())
    player.goto(f"{arcade.url}/m/{host.match_in(room)}/")
    live.get_by_role("button", name="Watch").click()
    expect(fan.locator(".spectator-bar")).to_be_visible()
    fan.goto(arcade.url)
    expect(live).to_be_visible()
    player.keyboard.press("Escape")
    player.get_by_role("button", name="Leave").click()
    expect(live).to_be_hidden()


def test_play_repeats_the_last_choices_and_says_what_they_are(visit, arcade):
    page = visit(f"{arcade.url}/games/pong/")
    choose(page, "Hard", points=21)
    wait_for_play(page)
    leave(page)
    play = page.get_by_role("button", name="Play Pong")
    expect(page.locator("#pong-terms")).to_contain_text("Hard · Points to win: 21")
    with page.expect_request("**/games/pong/rooms/") as sent:
        play.click()
    assert sent.value.post_data_json.items() >= {("play", "ai:hard"), ("points", "21")}
    expect(page.locator(".arena")).to_contain_text("Hard AI")


def test_events_arrive_and_leave_the_first_play_in_view_on_a_phone(visit, arcade):
    gil = first_admin(arcade, "Gil")
    page = visit(arcade.url, viewport={"width": 360, "height": 640})
    for count in (1, 2, 3):
        gil.send("/tournaments/new/", **SETTINGS)
        expect(page.locator(".event")).to_have_count(count)
        play = page.get_by_role("button", name="Play Pong").bounding_box()
        assert play["y"] + play["height"] <= page.locator(".chat-bar").bounding_box()["y"]


def test_a_stranger_on_a_small_phone_is_one_step_from_the_settings(visit, arcade):
    page = visit(f"{arcade.url}/watch/", viewport={"width": 320, "height": 568})
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Colours").select_option("High contrast")
    page.get_by_label("Sound", exact=True).uncheck()
    page.goto(arcade.url)
    expect(page.locator("html")).to_have_attribute("data-palette", "contrast")
    page.get_by_role("button", name="Play Pong").click()
    expect(page.locator("#mute")).to_have_attribute("aria-pressed", "true")
