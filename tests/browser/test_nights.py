"""A night on phones, as at a LAN party: on plain HTTP, under a host's name."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.api_night import ApiNight, arena
from tests.browser.steps import until
from tests.browser.test_journeys import running_arcade, site  # noqa: F401
from tests.browser.test_tournaments import PHONE, match_in, press
from tools.harness.tokens import add_person

pytestmark = pytest.mark.browser
SET_HIDDEN = """(isHidden) => {
  Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def phone(visit, site):  # noqa: F811
    return lambda path, script="": visit(site + path, script, **PHONE)


@pytest.fixture(scope="module")
def gm_token(running_arcade):  # noqa: F811
    return add_person(running_arcade, "Gabi", "gm")


def join(page, name):
    page.get_by_label("What should we call you?").fill(name)
    page.locator("#enter").click()
    expect(page.locator("#own-state")).to_contain_text("You are in")
    return page


def set_points(gm, item, points):
    gm.get_by_role("link", name=f"Edit: {item}").click()
    gm.get_by_label("Points to win").select_option(str(points))
    gm.get_by_label("Ball speed").select_option("Fast")
    press(gm, "Save")


def expect_match(page, *names):
    """Waits until the page's frame has a running match with these players."""
    for name in names:
        expect(match_in(page).locator("[data-name]", has_text=name).first).to_be_attached()
    expect(match_in(page).locator("#banner")).to_have_attribute("data-phase", "running")


def forfeit(page):
    for button in ("Menu", "Leave and forfeit", "Back to the table"):
        match_in(page).get_by_role("button", name=button).click()


def close_result(page):
    """Saves the seconds after which the frame closes by itself, unless it has already."""
    button = match_in(page).locator(".result [data-leaves-frame]").first
    with suppress(Error):
        button.click(timeout=5000)
    expect(page.locator("#match-frame")).to_have_count(0)


def expect_presence(page, state):
    expect(page.locator("#presence p")).to_have_attribute("data-presence", state)


def called(phones):
    """Waits for a call, and returns the two names in it."""

    def look():
        calls = (page.locator("#call .versus bdi").all_text_contents() for page in phones.values())
        return next(filter(None, calls), None)

    return until(next(iter(phones.values())), look)


def test_a_night_leads_its_phones_from_the_code_to_the_podium(phone, arcade, site):  # noqa: F811
    gm = phone(re.search(r"/accounts/setup/\S+", arcade.output)[0])
    gm.get_by_label("Name", exact=True).fill("Gil")
    gm.get_by_label("E-mail", exact=True).fill("gil@example.org")
    press(gm, "Become the admin")
    expect(gm.locator("#who")).to_have_text("Gil")
    gm.goto(site)
    gm.on("dialog", lambda dialog: dialog.accept())
    gm.get_by_role("link", name="Run a night").click()
    gm.get_by_role("radio", name="A party").check()
    press(gm, "Open the doors")
    set_points(gm, "Pong arena", 21)  # So no match of the arena ends before the test ends it.
    set_points(gm, "The final", 1)
    press(gm, "Skip: Rhythm Smasher arena")
    code = gm.locator(".event-code b").text_content()
    phones = {name: phone("/") for name in ("Ana", "Bia", "Caio")}
    for name, page in phones.items():
        page.get_by_label("Have a code?").fill(code.lower())
        page.keyboard.press("Enter")
        join(page, name).evaluate("() => { window.hasStayed = true }")
    press(gm, "Start the night")

    winner, leaver = called(phones)
    (odd,) = set(phones) - {winner, leaver}
    expect_match(phones[winner], winner, leaver)
    expect(phones[winner].locator("#match-frame")).to_be_focused()
    phones[winner].keyboard.down("w")
    until(phones[winner], lambda: any(message[0] == "act" for message in phones[winner].sent))
    phones[winner].keyboard.up("w")
    gm.get_by_label("Announce on every screen").fill("Pizza is here")
    press(gm, "Announce")
    expect(phones[winner].locator(".announcement", has_text="Pizza is here")).to_be_visible()
    expect_match(phones[odd], odd, "AI")

    forfeit(phones[leaver])
    expect(phones[winner].locator("#own-score")).to_contain_text("2 pts")
    expect_match(phones[odd], odd, winner)
    for button, state in (("Play on", "waiting"), ("Rest", "resting"), ("Play on", "waiting")):
        press(phones[leaver], button)
        expect_presence(phones[leaver], state)

    press(gm, "Next item")
    expect(gm.locator("#holding-up")).to_contain_text(winner)
    press(gm, "Next item")
    press(gm, "Start it now")
    close_result(phones[winner])
    finalists = phones[winner], phones[leaver]  # Only their match counted.
    for page in finalists:
        press(page, "Ready")
    expect(phones[odd].locator("#own-state")).to_contain_text("Nothing to play just now")
    champion = match_in(finalists[0]).locator(".result h1").text_content().removesuffix(" wins")
    for page in finalists:
        close_result(page)

    for page in phones.values():
        expect(page.locator(".podium .place-1 bdi")).to_have_text(champion)
    for page in finalists:
        expect(page.get_by_role("heading", name="Your night", exact=True)).to_be_visible()
    expect(phones[champion].locator("#own-night dd").first).to_have_text("1/2")
    assert all(page.evaluate("() => window.hasStayed") for page in phones.values())


@pytest.mark.slow  # It waits until the match gives the sleeper up.
@pytest.mark.parametrize("how", ["hidden", "offline"])
def test_a_phone_that_sleeps_is_put_to_rest_and_catches_up_by_itself(phone, arcade, gm_token, how):
    night = ApiNight(arcade, gm_token, arena(points=21))
    awake, sleeper = join(phone(night.path), f"Ana {how}"), phone("/")
    links = []
    sleeper.route_web_socket(re.compile("/live"), lambda route: links.append(Link(route)))
    sleeper.goto(awake.url)
    join(sleeper, f"Bia {how}")
    if how == "hidden":
        sleeper.evaluate(SET_HIDDEN, True)
    else:
        until(sleeper, lambda: links and links[-1].has_carried)
        sleeper.context.set_offline(True)
        for link in links:
            link.is_dead = True
    night.start(people=2)
    until(awake, lambda: any(who["is_resting"] for who in night.tournament()["entrants"]))
    expect_match(awake, "AI")
    expect(sleeper.locator("#match-frame")).to_have_count(0)

    if how == "hidden":
        sleeper.evaluate(SET_HIDDEN, False)
    else:
        expect(sleeper.locator("#own-state")).to_contain_text("You are in")
        sleeper.context.set_offline(False)
    expect_presence(sleeper, "resting")
    expect(sleeper.locator("#own-score")).to_contain_text("0 pts")
    expect(sleeper.locator("#match-frame")).to_have_count(0)
    press(sleeper, "Play on")
    for page in (awake, sleeper):
        expect_match(page, "Ana", "Bia")
    night.finish()


class Link:
    """Carries a page's socket until it dies, which it does with no close, as a phone's does."""

    def __init__(self, route):
        self.is_dead = self.has_carried = False
        self._route = route
        route.connect_to_server().on_message(self._carry)

    def _carry(self, message):
        self.has_carried = True
        if not self.is_dead:
            self._route.send(message)


@pytest.mark.slow  # It waits for each retry.
def test_a_match_whose_page_fails_to_load_is_tried_again(phone, arcade, gm_token):
    night = ApiNight(arcade, gm_token, arena(points=21))
    pages = [join(phone(night.path), name) for name in ("Duda", "Edu")]
    framed = re.compile(r"\?framed$")
    pages[0].route(framed, lambda route: route.abort(), times=1)
    pages[1].route(framed, lambda route: route.fulfill(status=502, body="Bad gateway"), times=1)
    night.start(people=2)
    for page in pages:
        expect_match(page, "Duda", "Edu")
    assert len(night.tournament()["series"]) == 1
    night.finish()


@pytest.mark.slow  # It waits for each retry.
def test_a_match_whose_scripts_fail_to_load_is_tried_again(phone, arcade, gm_token):
    night = ApiNight(arcade, gm_token, arena(points=21))
    quiet = "addEventListener('error', (event) => event.preventDefault())"
    pages = [join(phone(night.path, quiet), name) for name in ("Fê", "Gal")]
    for page, script in zip(pages, ("match/client.js", "pong/game.js"), strict=True):
        page.wait_for_load_state()
        page.route(f"**/{script}", lambda route: route.abort(), times=1)
    night.start(people=2)
    for page in pages:
        expect_match(page, "Fê", "Gal")
    assert len(night.tournament()["series"]) == 1
    night.finish()


@pytest.mark.slow  # It plays a song in real time.
def test_a_smasher_arena_needs_no_tap_after_the_one_that_joins(phone, arcade, gm_token):
    """A page says that it is ready only once it may play sound.

    Whatever Playwright evaluates in a page counts as a tap, so this only listens to the sockets.
    """
    night = ApiNight(arcade, gm_token, arena(game="smasher", options={}))
    pages = [phone(night.path), phone(night.path)]
    running = [set(), set()]
    for page, sockets in zip(pages, running, strict=True):

        def overhear(socket, sockets=sockets):
            match_url = socket.url.partition("?")[0]
            socket.on("framereceived", lambda text: '"running"' in text and sockets.add(match_url))

        page.on("websocket", lambda socket, hear=overhear: "/play/" in socket.url and hear(socket))
        with page.expect_event("load"):
            page.locator("#enter").click()
    night.start(people=2)
    until(pages[0], lambda: len(running[0] & running[1]) == 2)
    assert night.tournament()["series"][0]["how"] == "played"
    night.finish()
