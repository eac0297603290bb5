"""A raid with one real screen and several real phones."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import until
from tests.browser.test_smasher import PHONE
from tests.browser.world import first_admin

pytestmark = pytest.mark.browser
RAIDER = Path(__file__).with_name("raider.js").read_text(encoding="utf-8")
SCREEN = {"viewport": {"width": 1280, "height": 720}}
SOUND_LEAD = """() => raider.song?.zeroS
  && raider.song.at(performance.now()) - raider.client.timeAt(performance.now())"""
RECORD_REQUESTS = "() => performance.getEntriesByType('resource').map(({ name }) => name).join()"


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade(module="bench.raid.short_song") as arcade:
        yield arcade


def open_raid(visit, arcade, **choices):
    screen = visit(f"{arcade.url}/games/smasher/", RAIDER, **SCREEN)
    screen.get_by_role("radio", name="Raid").check()
    for label, choice in choices.items():
        screen.locator("#raid").get_by_label(label).select_option(choice)
    screen.get_by_role("button", name="Open a raid").click()
    return screen, screen.locator("#join-code").inner_text()


def knock(visit, arcade, code, name, lateness_ms=0):
    """Stops at the question of the name, with the answer typed."""
    script = f"{RAIDER} raider.latenessMs = {lateness_ms};"
    phone = visit(f"{arcade.url}/join/?code={code.lower()}", script, **PHONE)
    phone.get_by_label("What should we call you?").fill(name)
    return phone


def join(phone):
    phone.locator("#enter").click()
    expect(phone.locator("#picker")).to_be_visible()
    return phone


def reach(page, ms):
    until(page, lambda: page.evaluate("() => raider.time ?? 0") > ms)


def own_figure(phone, name):
    return phone.locator(f"#own-result [data-figure={name}]").inner_text()


def test_a_room_raids_from_the_code_to_the_podium_and_the_next_round(visit, arcade):
    screen, code = open_raid(visit, arcade, Boss="Gentle")
    ana, bo = (join(knock(visit, arcade, code, *who)) for who in (("Ana", 120), ("<b>Bo", 160)))
    late = knock(visit, arcade, code, "Lia")
    bo.get_by_role("button", name="Hard").click()
    expect(screen.locator("#raid-joined li")).to_have_text(["<b>Bo", "Ana"])
    screen.get_by_role("button", name="Start the raid").click()
    expect(ana.get_by_text("Listen, and tap anywhere")).to_be_visible()
    join(late)

    # The room heard the clicks 120 ms late, so the screen plays that much early from now on.
    reach(screen, 19_500)
    assert [page.evaluate("() => raider.player.errorMs") for page in (ana, bo)] == [0, 40]
    reach(late, 21_000)
    late.get_by_role("button", name="Medium").click()
    screen.reload()
    until(screen, lambda: screen.evaluate("() => Boolean(raider.song)"))  # It now listens for keys.
    screen.keyboard.press("Shift")
    until(screen, lambda: abs((screen.evaluate(SOUND_LEAD) or 0) - 120) < 35)
    assert screen.evaluate("() => raider.starts.at(-1)") > 2
    expect(screen.locator("#raid-leaders li")).to_have_count(3)

    expect(screen.locator("#raid-verdict")).to_be_visible()
    podium = [row.split("\n") for row in screen.locator("#raid-podium li").all_inner_texts()]
    for phone, name in ((ana, "Ana"), (bo, "<b>Bo"), (late, "Lia")):
        expect(phone.locator("#own-verdict")).to_have_text(
            screen.locator("#raid-verdict").text_content()
        )
        assert [own_figure(phone, "place")[0], name, own_figure(phone, "share")] in podium
        assert own_figure(phone, "grade") in "SA"
        assert ".mp3" not in phone.evaluate(RECORD_REQUESTS)
    assert ana.evaluate("() => raider.hasVibrated")

    first_round = ana.url
    screen.reload()
    expect(screen.locator("#raid-podium li")).to_have_count(3)
    screen.get_by_role("button", name="Next round").click()
    expect(screen.locator("#raid-count")).to_have_text("Heroes: 3")
    expect(bo.get_by_role("button", name="Hard").first).to_have_attribute("aria-pressed", "true")
    late.get_by_label("I am not in the room").first.check()
    until(late, lambda: ".mp3" in late.evaluate(RECORD_REQUESTS))

    screen.goto(f"{first_round}watch-replay/#100")
    expect(screen.locator("#raid-podium li")).to_have_count(3)
    assert [
        row.split("\n") for row in screen.locator("#raid-podium li").all_inner_texts()
    ] == podium


def test_a_night_leads_its_phones_and_its_screen_into_a_raid(visit, arcade):
    gm = first_admin(arcade, "Gil")
    night = gm.send("/nights/new/", preset="party").removesuffix("console/")
    console = visit("about:blank")
    console.context.add_cookies(gm.cookies())
    console.goto(f"{arcade.url}{night}console/")
    for skip in range(3):
        console.get_by_role("button", name="Skip").first.click()
        expect(console.get_by_role("button", name="Put back")).to_have_count(skip + 1)
    console.get_by_role("link", name="Add a raid").click()
    console.get_by_label("Tap-along first").select_option("No")
    console.get_by_role("button", name="Save").click()
    phone = visit(arcade.url + night, RAIDER, **PHONE)
    phone.get_by_label("What should we call you?").fill("Ana")
    phone.locator("#enter").click()
    expect(phone.locator("#own-state")).to_contain_text("You are in")
    screen = console.context.new_page()
    screen.goto(f"{arcade.url}{night}screen/")
    console.get_by_role("button", name="Start the night").click()

    stage, own = screen.frame_locator("#stage iframe"), phone.frame_locator("#match-frame")
    expect(stage.locator("#raid-joined li")).to_have_text(["Ana"])
    expect(stage.locator("#join-code")).to_have_text(night.split("/")[2])
    expect(own.locator("#lobby-note")).to_contain_text("Starts in")
    expect(own.locator("#place")).to_have_text("1/1")
    expect(stage.locator("#raid-podium")).to_contain_text("Ana")
    expect(own.locator("#own-result")).to_be_visible()
    expect(phone.locator("#own-night")).to_contain_text("Place 1, for 100 points")
    expect(phone.locator("#match-frame")).to_have_count(0)
    expect(screen.locator("#marquee")).to_have_attribute("data-scene", "end")
