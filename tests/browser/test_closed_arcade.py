import pytest
from playwright.sync_api import expect

from tests.browser.test_tournaments import (  # noqa: F401
    PHONE,
    admin,
    audit,
    gm,
    press,
    running_arcade,
)

pytestmark = pytest.mark.browser


@pytest.mark.slow  # test_big_screens.py and test_closed_arcade.py cover the rules.
def test_closing_sends_a_stranger_away_and_a_big_screen_watches_on(visit, arcade, gm):  # noqa: F811
    press(gm, "Create the tournament")
    link = gm.get_by_label("Link to this event").input_value()
    stranger = visit(link, **PHONE)
    rival = visit(f"{arcade.url}/accounts/signup/?next={link}")
    rival.get_by_label("Name", exact=True).fill("Ana")
    rival.get_by_label("Password").fill("neon horizon 88")
    press(rival, "Register")
    for player in (gm, rival):
        press(player, "Join the tournament")
    expect(stranger.locator("main")).to_contain_text("Ana")

    office = gm.context.new_page()
    office.goto(f"{arcade.url}/accounts/admin/")
    office.get_by_label("Guests may play").uncheck()
    office.get_by_label("Anyone may register").uncheck()
    press(office, "Save")
    expect(stranger.locator("h1")).to_have_text("Log in")
    audit(stranger)

    office.goto(link)
    office.get_by_role("link", name="Link for a big screen").click()
    press(office, "Make a link")
    screen = visit(office.get_by_label("The new link").input_value())
    audit(office)
    press(gm, "Start the tournament")
    for player in (gm, rival):
        press(player, "Ready")
    banner = screen.frame_locator("iframe").locator("#banner")
    expect(banner).to_have_attribute("data-phase", "running")

    press(office, "Revoke")
    expect(screen.locator("h1")).to_have_text("Log in")
