import re

import pytest
from playwright.sync_api import expect

from fliperama.games.pong.rules import BUTTON
from tests.browser.steps import bring_in, choose, targets, until, wait_for_play

pytestmark = pytest.mark.browser
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def arcade_hub(visit, arcade, **device):
    page = visit(f"{arcade.url}/games/pong/", **device)
    page.get_by_role("radio", name="Arcade rules").check()
    return page


def test_the_ladder_starts_with_one_rival_and_its_lesson(visit, arcade):
    page = visit(f"{arcade.url}/games/pong/")
    expect(page.get_by_role("radio", name="Ruler")).to_be_disabled()
    page.get_by_role("button", name="Play", exact=True).click()
    wait_for_play(page)
    expect(page.locator(".seat-1 .side-name")).to_have_text("Snooze")
    expect(page.locator("[data-lesson]")).to_contain_text("The nearer the paddle's tip")
    expect(page.locator("[data-figure=goal]")).to_have_text("3")


def test_one_thumb_presses_by_a_flick_or_by_the_pad(visit, arcade):
    page = arcade_hub(visit, arcade, **PHONE)
    choose(page, "Easy", points=21)
    wait_for_play(page)
    session = page.context.new_cdp_session(page)
    session.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": 60, "y": 560}]}
    )
    assert BUTTON not in until(page, lambda: targets(page, 0))
    session.send(
        "Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [{"x": 60, "y": 490}]}
    )
    until(page, lambda: targets(page, 0).count(BUTTON) == 1)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.get_by_role("button", name="Smash").tap()
    until(page, lambda: targets(page, 0).count(BUTTON) == 2)


def test_the_winning_rally_is_shown_again_and_its_link_plays_for_a_stranger(visit, arcade):
    page = arcade_hub(visit, arcade, draws=True)
    choose(page, "Two players, one screen")
    wait_for_play(page)
    page.keyboard.down("w")
    page.keyboard.down("ArrowUp")
    link = page.get_by_role("link", name="Watch the whole rally")
    expect(link).to_have_attribute("href", re.compile(r"#\d+x0\.5$"), timeout=60_000)
    picture = "() => document.querySelector('winning-rally canvas').toDataURL()"
    first = page.evaluate(picture)
    until(page, lambda: page.evaluate(picture) != first)
    expect(visit(link.get_attribute("href")).get_by_label("Speed", exact=True)).to_have_value("0.5")


def test_a_spectator_cheers_for_players_who_want_it(visit, arcade):
    host = arcade_hub(visit, arcade)
    choose(host, "Invite a friend online", points=21)
    expect(host.get_by_label("Fog")).to_have_value("1")
    link = host.get_by_label("Link to this room").input_value()
    friend = visit(link, "localStorage.setItem('fliperama.cheers', 'false')")
    bring_in(host, friend)
    for page in (host, friend):
        page.evaluate("""() => new MutationObserver(() => { window.wasCheered = true; })
            .observe(document.getElementById("cheers"), { childList: true })""")
    fan = visit(link)
    fan.get_by_role("button", name="Watch").click()
    wait_for_play(fan)
    fan.get_by_role("button", name="On fire").click()
    until(host, lambda: host.evaluate("() => window.wasCheered"))
    expect(host.locator("#cheers > svg")).to_have_count(0)
    assert not friend.evaluate("() => window.wasCheered")
    expect(host.get_by_role("button", name="On fire")).to_have_count(0)
