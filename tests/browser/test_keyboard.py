"""The main journeys with no pointer, and what a screen reader is told on the way."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.steps import bring_in, choose, until, wait_for_play
from tests.browser.world import PASSWORD, Person, first_admin, hold
from tests.services.songs.library import drums

pytestmark = pytest.mark.browser
MAX_STOPS = 80
ZOOMED = {"viewport": {"width": 640, "height": 400}}
# Keeps what a screen reader would say: text that enters a live region which was there before it.
READER = """
window.heard = [];
const LIVE = "[aria-live=polite], [aria-live=assertive], [role=status], [role=alert], [role=log]";
addEventListener("DOMContentLoaded", () => new MutationObserver((changes) => {
  for (const { target, addedNodes, type } of changes) {
    if (!(target.closest ? target : target.parentElement)?.closest(LIVE)) continue;
    for (const node of type === "characterData" ? [target] : addedNodes) {
      heard.push(node.textContent.replace(/\\s+/g, " ").trim());
    }
  }
}).observe(document.body, { childList: true, characterData: true, subtree: true }));
"""
HAS_FOCUS_RING = """() => {
  const control = document.activeElement;
  const shown = control.matches(".unseen") ? control.labels[0] : control;
  return control === document.body || getComputedStyle(shown).outlineStyle !== "none";
}"""


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade() as arcade:
        yield arcade


@pytest.fixture(scope="module")
def gil(running_arcade):
    return first_admin(running_arcade, "Gil")


@pytest.fixture
def enter(visit, arcade):
    def open_page(path, person=None, **options):
        page = visit("about:blank", READER, reduced_motion="reduce", **options)
        # Playwright starts to catch file choosers a moment after it is asked to, and a key that
        # is pressed in that moment opens one unseen. So it is asked before the page loads.
        page.on("filechooser", lambda _: None)
        page.context.add_cookies(person.cookies() if person else [])
        page.goto(arcade.url + path)
        return page

    return open_page


def tab_to(page, role, name):
    """Every stop on the way must show that it has the focus."""
    wanted = page.get_by_role(role, name=name, exact=isinstance(name, str))
    expect(wanted.first).to_be_enabled()
    for _ in range(MAX_STOPS):
        if wanted.and_(page.locator(":focus")).count():
            return
        page.keyboard.press("Tab")
        assert page.evaluate(HAS_FOCUS_RING), page.evaluate(
            "() => document.activeElement.outerHTML"
        )
    raise AssertionError(f"Tab never reaches {name}")


def press(page, name, role="button"):
    tab_to(page, role, name)
    page.keyboard.press("Enter")


def write(page, name, text):
    tab_to(page, "textbox", name)
    page.keyboard.type(text)


def hears(page, words):
    until(page, lambda: any(words in said for said in page.evaluate("() => heard")))


def live_regions(page):
    """The ids of what Chromium's accessibility tree offers as live."""
    session = page.context.new_cdp_session(page)
    ids = set()
    for node in session.send("Accessibility.getFullAXTree")["nodes"]:
        if any(p["name"] == "live" for p in node.get("properties", ())):
            element = session.send("DOM.describeNode", {"backendNodeId": node["backendDOMNodeId"]})
            pairs = element["node"]["attributes"]
            ids.add(dict(zip(pairs[::2], pairs[1::2], strict=True)).get("id"))
    return ids


def test_a_stranger_registers_plays_and_is_led_to_the_result_and_its_table(enter):
    page = enter("/")
    assert live_regions(page) >= {"announcements", "notices", "connection", "chat-toasts"}
    press(page, "Register", "link")
    for name, text in (("Name", "Chicó"), ("E-mail", "chico@example.org"), ("Password", "short")):
        write(page, name, text)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Password")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Password")).to_be_focused()
    hears(page, "too short")
    page.keyboard.type(f"{PASSWORD}\n")
    press(page, "More ways to play Pong", "link")
    tab_to(page, "combobox", "Points to win")
    page.keyboard.press("Home")
    press(page, "Hard")
    wait_for_play(page)
    page.keyboard.down("w")
    expect(page.get_by_role("heading", name="wins")).to_be_focused()
    page.keyboard.up("w")
    hears(page, " scores. ")  # Now and then the ball meets the still paddle, and the AI misses.
    press(page, "Match report", "link")
    page.get_by_text("Show as a table").first.press("Enter")
    expect(page.get_by_role("figure").first.get_by_role("table")).to_contain_text("Chicó")


@pytest.mark.slow  # The other tests here cover announcements and focus.
def test_a_room_says_who_comes_and_what_changes_and_keeps_the_focus(enter, arcade):
    friend = enter("/history/", Person(arcade).register("Ana"))
    host = enter("/games/pong/")
    press(host, "Invite a friend online")
    write(host, "Invite by name", "Ana\n")
    hears(friend, "invites you to a room")
    friend.goto(host.url)
    press(friend, "Watch")
    hears(host, "Watching: Ana")
    expect(host.get_by_label("Invite by name")).to_be_focused()

    tab_to(host, "button", "Remove: Ana")
    tab_to(host, "combobox", "Ball speed")
    expect(friend.get_by_role("button", name="Leave the room")).to_be_visible()
    tab_to(friend, "button", "Take the seat")
    host.keyboard.press("End")
    hears(friend, "Ball speed: Fast")
    expect(friend.get_by_role("button", name="Take the seat")).to_be_focused()
    expect(host.get_by_label("Ball speed")).to_be_focused()

    tab_to(host, "button", "Remove: Ana")
    friend.keyboard.press("Enter")
    hears(host, "Right: Ana")
    hears(host, "Every seat is taken.")
    expect(host.locator("#room:focus-within")).to_be_visible()
    press(host, "Start the match")
    for page in (host, friend):
        wait_for_play(page)


@pytest.mark.slow  # Other tests here cover announcements, and test_cluster.py tournaments.
def test_a_tournament_is_made_and_entered_and_its_call_and_bracket_are_read_out(enter, gil):
    gm = enter("/tournaments/", gil)
    press(gm, "New tournament", "link")
    write(gm, "Name", "Friday night\n")
    gm.wait_for_url(re.compile("/t/"))
    player = enter(re.search("/t/.*", gm.url)[0])
    for page in (gm, player):
        press(page, "Join the tournament")
        expect(page.get_by_role("button", name="Drop out")).to_be_visible()
    gm.on("dialog", lambda dialog: dialog.accept())
    press(gm, "Start the tournament")
    hears(player, "Ready")
    hears(gm, "Under way")
    expect(gm.locator("#controls:focus-within")).to_be_visible()
    final = player.locator("#bracket").get_by_role("list", name="Final").get_by_role("link")
    expect(final).to_have_accessible_name(re.compile(r"^Final Seed 1 .+ Seed 2 .+"))
    press(player, "Ready")
    expect(player.locator("main").get_by_text("You are ready.")).to_be_visible()


def test_a_line_of_chat_is_written_and_heard(enter):
    ana, bia = enter("/history/"), enter("/history/")
    for page, text in ((ana, "Olá"), (bia, "Anyone for Pong?")):
        press(page, re.compile("^Chat"))
        write(page, "Your message", f"{text}\n")
        hears(page, text)
    hears(ana, "Anyone for Pong?")
    expect(ana.get_by_label("Your message")).to_be_focused()
    assert "chat-scroll" in live_regions(ana)


@pytest.mark.slow  # test_journeys.py uploads a song, and other tests here cover announcements.
def test_an_upload_tells_how_it_is_going(enter, gil):
    page = enter("/songs/", gil)
    songs = {f"{seed}.wav": drums(seed=seed) for seed in range(2)}
    tab_to(page, "button", "Choose files")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    files = [{"name": name, "mimeType": "", "buffer": data} for name, data in songs.items()]
    chooser.value.set_files(files)
    page.wait_for_url("**/uploads/**")
    hears(page, "Songs added: 2.")


def test_a_lost_connection_is_shown_until_it_is_back(enter, gil):
    page, is_cut = enter("/history/", gil), True
    page.route_web_socket(
        "**/live?*", lambda socket: socket.close() if is_cut else socket.connect_to_server()
    )
    page.reload()
    hears(page, "Connection lost")
    expect(page.locator("#connection")).to_be_in_viewport()
    is_cut = False
    expect(page.locator("#connection")).to_be_empty()


def test_times_are_in_the_viewer_s_zone_and_language_and_in_utc_without_scripts(enter, gil):
    day = datetime.now(UTC).date() + timedelta(days=9)
    path = hold(gil, "Soon", starts_at=f"{day}T23:30")
    local = enter(path, locale="pt-BR", timezone_id="America/Recife")
    expect(local.locator("#timing time")).to_have_text(re.compile(f"^{day.day} de .+ 20:30$"))
    bare = enter(path, java_script_enabled=False)
    assert bare.locator("#timing time").inner_text().endswith("11:30 p.m. UTC")


def test_a_browser_that_sends_too_much_gets_a_page_in_its_language(gil):
    browser = {"Accept": "text/html", "Accept-Language": "pt-BR"}
    page = gil.http.post("/friends/add/", content=b"x" * 70_000, headers=browser)
    assert (page.status_code, "grande demais" in page.text) == (413, True)
    assert "default-src 'none'" in page.headers["content-security-policy"]


@pytest.mark.slow  # It plays a match to its end. Other tests here cover chat's focus.
def test_chat_in_a_zoomed_match_shows_its_lines_and_keeps_the_keys_at_the_end(enter):
    page = enter("/", **ZOOMED)
    choose(page, "Invite a friend online", points=21)
    link = page.get_by_label("Link to this room").input_value()
    _, friend = bring_in(page, enter(re.search("/r/.*", link)[0]))
    page.locator("#chat-toggle").click()
    expect(page.get_by_label("Your message")).to_be_focused()
    assert page.locator("#chat-scroll").bounding_box()["height"] > 100
    page.keyboard.type("good ")
    friend.keyboard.press("Escape")
    friend.locator("#leave").click()
    expect(page.locator("#announcements")).to_contain_text(" wins")
    page.keyboard.type("game")
    expect(page.get_by_label("Your message")).to_have_value("good game")


def test_chat_gives_way_to_the_focus_that_it_would_hide(enter):
    page = enter("/history/", **ZOOMED)
    press(page, re.compile("^Chat"))
    expect(page.get_by_label("Your message")).to_be_focused()
    for _ in range(MAX_STOPS):
        page.keyboard.press("Shift+Tab")
        if not page.locator("#chat-dock:focus-within").count():
            break
    expect(page.locator("#chat-panel")).to_be_hidden()


def test_chat_that_was_opened_in_an_outage_loads_after_it(enter):
    page = enter("/history/")
    page.route("**/chat/?*", lambda route: route.abort(), times=1)
    press(page, re.compile("^Chat"))
    expect(page.get_by_label("Your message")).to_be_visible()


def test_an_invitation_is_heard_and_answered_in_the_pause_menu(enter, gil):
    page = enter("/", **ZOOMED)
    choose(page, "Easy", points=21)
    wait_for_play(page)
    page.keyboard.press("Escape")
    name = page.locator("[data-name='0']").first.text_content()
    gil.post(f"{gil.open_room('pong', 'online')}invite/", name=name)
    expect(page.locator("#menu .chat-toast")).to_be_in_viewport()
    hears(page, "invite")
    press(page, "Accept")
    page.wait_for_url("**/r/**")
