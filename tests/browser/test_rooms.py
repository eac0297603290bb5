import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import scores, targets, until, wait_for_play

pytestmark = pytest.mark.browser
SMALL = {"viewport": {"width": 640, "height": 480}, "reduced_motion": "reduce"}
# A cut cable: nothing leaves, and not even a close reaches the server.
CABLE = """
    for (const name of ["send", "close"]) {
        const act = WebSocket.prototype[name];
        WebSocket.prototype[name] = function (...all) { window.isCut || act.apply(this, all) };
    }
    const ask = fetch;
    window.fetch = (...given) => window.isCut ? Promise.reject(new TypeError()) : ask(...given);
"""


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with pytest.MonkeyPatch.context() as patch:
        for name, seconds in {"GRACE_S": "6", "INVITATION_S": "8", "AI_OFFER_S": "1"}.items():
            patch.setenv(f"FLIPERAMA_{name}", seconds)
        arcade = new_arcade()
        arcade.start()
    yield arcade
    arcade.stop()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def open_room(visit, arcade, points=21):
    host = visit(f"{arcade.url}/games/pong/", CABLE, **SMALL)
    host.get_by_label("Points to win").first.select_option(str(points))
    click(host, "Invite a friend online")
    return host, host.get_by_label("Link to this room").input_value()


def come_in(visit, link, how="Take the seat"):
    page = visit(link, CABLE, **SMALL)
    click(page, how)
    expect(page.locator("#who")).to_be_visible()
    return page


def start(host, *others):
    click(host, "Start the match")
    for page in (host, *others):
        wait_for_play(page)


def duel_with_rule(visit, arcade, rule, spectators=0):
    host, link = open_room(visit, arcade)
    host.get_by_label("If someone stays away").select_option(rule)
    friend = come_in(visit, link)
    expect(friend.locator("#on_absence option:checked")).to_have_text(rule)
    stands = [come_in(visit, link, "Watch") for _ in range(spectators)]
    start(host, friend, *stands)
    return host, friend, *stands


@pytest.mark.slow  # It waits for one to expire. The lobby's tests cover each outcome.
def test_each_outcome_of_an_invitation_reaches_the_host(visit, arcade):
    host, link = open_room(visit, arcade)
    friend = come_in(visit, link, "Watch")
    name = friend.locator("#who").inner_text()
    click(friend, "Leave the room")
    friend.goto(f"{arcade.url}/inbox/")
    for button, told in (("Decline", "declined"), ("", "did not answer"), ("Accept", "accepted")):
        host.get_by_label("Invite by name").fill(name)
        click(host, "Invite")
        if button:
            friend.locator("main").get_by_role("button", name=button).first.click()
        expect(host.locator("#invited li").first).to_contain_text(f"{name}: {told}")
    expect(friend.locator(".seats")).to_contain_text(name)
    expect(host.get_by_role("button", name="Start the match")).to_be_enabled()


@pytest.mark.slow  # test_cluster.py runs it on a cluster.
def test_two_against_two_with_team_chat_and_a_spectator(visit, arcade):
    host = visit(f"{arcade.url}/rooms/", **SMALL)
    spectator = visit(f"{arcade.url}/watch/", **SMALL)
    click(host, "Pong · Two against two")
    link = host.get_by_label("Link to this room").input_value()
    host.get_by_label("Points to win").select_option("21")
    rival, mate = come_in(visit, link), come_in(visit, link)
    expect(host.locator(".seat.empty")).to_have_count(1)
    click(host, "+ Hard AI")
    start(host, rival, mate)
    spectator.locator("main").get_by_role("button", name="Watch").click()
    wait_for_play(spectator)

    def chat(page, tab):
        if not page.locator("#chat-text").is_visible():
            page.locator("#chat-toggle").click()
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tab", selected=True)).to_contain_text(tab)

    for tab, text in (("Team", "swap sides, we switch"), ("Room", "good luck")):
        chat(host, tab)
        host.locator("#chat-text").press_sequentially(text)
        host.keyboard.press("Enter")
        expect(host.locator("#chat-lines")).to_contain_text(text)
    assert targets(host, 0) == []
    chat(mate, "Team")
    expect(mate.locator("#chat-lines")).to_contain_text("swap sides")
    for page in (rival, spectator):
        chat(page, "Room")
        expect(page.locator("#chat-lines")).to_contain_text("good luck")
        expect(page.locator("body")).not_to_contain_text("swap sides")
    expect(spectator.get_by_role("tab", name="Team")).to_have_count(0)
    until(spectator, lambda: sum(scores(spectator)) and scores(spectator) == scores(host))
    assert not any(message[0] == "act" for message in spectator.sent)


def test_a_cut_link_pauses_the_match_and_returns_to_it(visit, arcade):
    host, friend = duel_with_rule(visit, arcade, "They forfeit")
    friend.evaluate("() => { window.isCut = true }")
    expect(host.locator("#banner")).to_contain_text(re.compile(r"Waiting for \w+#\d+\s+\d"))
    friend.evaluate("() => { window.isCut = false }")
    expect(host.locator("#banner")).to_contain_text("Get ready")
    assert sum(scores(host)) <= 1
    friend.keyboard.press("Escape")
    friend.get_by_role("link", name="History").click()
    expect(friend.locator("#way-back")).to_contain_text("Resume Pong")
    expect(host.locator(".result.won")).to_contain_text(re.compile(r"forfeited\.\s*Disconn.*: 2"))


@pytest.mark.slow  # The match service's tests cover each rule for an absence.
def test_a_room_can_cancel_instead(visit, arcade):
    host, friend = duel_with_rule(visit, arcade, "Cancel the match")
    friend.close()
    expect(host.locator(".result h1")).to_have_text("Match cancelled")
    until(host, lambda: "Cancelled</b>" in host.request.get(f"{arcade.url}/history/").text())


@pytest.mark.slow  # It waits out the grace. The match service's tests cover substitutes.
def test_a_spectator_who_volunteers_takes_over_the_seat(visit, arcade):
    host, friend, spectator = duel_with_rule(visit, arcade, "A substitute plays", spectators=1)
    spectator.get_by_label("I can substitute").check()
    before = host.locator("[data-name='1']").inner_text()
    expect(spectator.locator(".spectator-bar")).to_be_visible()
    friend.close()
    expect(host.locator("[data-name='1']")).not_to_have_text(before)
    expect(spectator.locator(".spectator-bar")).to_have_count(0)
    spectator.keyboard.down("w")
    until(spectator, lambda: spectator.keyboard.press("s") or targets(spectator, 1))
    host.keyboard.press("Escape")
    click(host, "Leave and forfeit")
    expect(spectator.locator(".result.won")).to_contain_text(f"took over from {before}")


def test_quick_match_offers_the_ai_and_pairs_whoever_comes(visit, arcade):
    first = visit(f"{arcade.url}/games/pong/", **SMALL)
    click(first, "Quick match")
    expect(first.locator("#offer")).to_contain_text("Nobody yet")
    second = visit(f"{arcade.url}/games/pong/", **SMALL)
    click(second, "Quick match")
    for page in (first, second):
        wait_for_play(page)
    assert first.url == second.url
