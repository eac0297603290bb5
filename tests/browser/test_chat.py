import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose
from tests.browser.test_site import AXE

pytestmark = pytest.mark.browser


def say(page, text):
    page.locator("#chat-text").fill(text)
    page.keyboard.press("Enter")


def arrive(visit, arcade, greeting, **options):
    """A visitor who has become a guest by writing in the panel, and has closed it."""
    page = visit(f"{arcade.url}/history/", reduced_motion="reduce", **options)
    page.locator("#chat-toggle").click()
    say(page, greeting)
    expect(page.locator("#chat-lines")).to_contain_text(greeting)
    page.name = line(page, greeting).locator(".chat-author").inner_text()
    page.keyboard.press("Escape")
    expect(page.locator("#chat-toggle")).to_be_focused()
    return page


def line(page, text):
    return page.locator(".chat-line").filter(has=page.locator(".chat-words", has_text=text))


def write_to(page, other):
    page.get_by_role("tab", name="Private").click()
    page.get_by_label("Write to a player").fill(other.name)
    page.keyboard.press("Enter")


def test_chat_is_live_with_unread_counts_replies_and_search(visit, arcade):
    ana, bia = arrive(visit, arcade, "Olá"), arrive(visit, arcade, "Who plays <b>Pong</b>?")
    expect(ana.locator("#chat-unread")).to_have_text("1")
    for page in (ana, bia):
        page.locator("#chat-toggle").click()
    expect(ana.locator("#chat-unread")).to_be_hidden()
    line(ana, "<b>Pong</b>").get_by_role("button", name="Reply").click()
    say(ana, "I do")
    expect(line(bia, "I do").locator("blockquote")).to_contain_text("Who plays")
    say(ana, "x" * 501)
    expect(ana.locator("#chat-notice")).to_contain_text("500 characters")
    expect(ana.locator("#chat-text")).to_have_value("x" * 501)
    bia.get_by_label("Search this conversation").fill("OLA")
    bia.keyboard.press("Enter")
    expect(bia.locator(".chat-words")).to_have_text(["Olá"])


@pytest.mark.slow  # tests/web/test_blocks.py covers blocks.
def test_a_block_hides_someone_and_stops_their_messages_until_it_is_undone(visit, arcade):
    pest, ana = arrive(visit, arcade, "Buy my coins"), arrive(visit, arcade, "No thanks")
    ana.goto(f"{arcade.url}/chat/")
    for name in ("More", "Block"):
        line(ana, "Buy my coins").get_by_role("button", name=name).click()
    expect(line(ana, "Buy my coins")).to_have_count(0)
    pest.locator("#chat-toggle").click()
    write_to(pest, ana)
    say(pest, "Please")
    expect(pest.locator("#chat-notice")).to_contain_text("not taking messages")
    ana.get_by_role("link", name="Muted and blocked").click()
    ana.get_by_role("button", name="Unblock").click()
    expect(ana.get_by_text("You have not muted")).to_be_visible()
    pest.keyboard.press("Enter")
    ana.locator(".chat-toast").get_by_role("link").click()
    expect(ana.locator(".chat-words")).to_have_text(["Please"])


def test_a_toast_stays_clear_of_play_and_the_inbox_keeps_it(visit, arcade):
    ana, bia = arrive(visit, arcade, "Off to play"), arrive(visit, arcade, "Good luck")
    choose(ana, "Two players, one screen", points=11)
    expect(ana.locator("#arena")).to_be_visible()
    bia.locator("#chat-toggle").click()
    write_to(bia, ana)
    say(bia, "Who is winning?")
    toast = ana.locator(".chat-toast")
    expect(toast).to_contain_text(f"{bia.name} sent you a message")
    arena = ana.locator("#arena").bounding_box()
    assert toast.bounding_box()["y"] >= arena["y"] + arena["height"]
    expect(ana.locator("#chat-unseen")).to_have_text("1")
    ana.locator("#chat-inbox").click()
    expect(ana.locator("#inbox")).to_contain_text(f"{bia.name} sent you a message")
    expect(ana.locator("#chat-unseen")).to_be_hidden()


@pytest.mark.slow  # The audit in test_accessibility.py covers these pages.
@pytest.mark.node
def test_axe_finds_nothing_and_chat_fits_a_phone(visit, arcade):
    page = arrive(visit, arcade, "w" * 200, viewport={"width": 360, "height": 740})

    def audit():
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("async () => (await axe.run({ preload: false })).violations")
        assert [(v["id"], v["nodes"][0]["html"]) for v in found] == [], page.url
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, page.url

    page.keyboard.press("Enter")
    expect(page.locator("#chat-text")).to_be_focused()
    audit()
    for path in ("/chat/", "/chat/private/", "/chat/muted/", "/inbox/"):
        page.goto(arcade.url + path)
        audit()
