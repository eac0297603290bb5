import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
CALM = {"reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 360, "height": 740}, **CALM}


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade() as arcade:
        yield arcade


@pytest.fixture(scope="module")
def admin(browser, running_arcade):
    """The first admin's cookies."""
    with browser.new_context(**CALM) as context:
        page = context.new_page()
        page.goto(re.search(r"http\S+/setup/\S+", running_arcade.output)[0])
        answers = {"Name": "Gil", "E-mail": "gil@example.org", "New password": "neon horizon 88"}
        for label, text in answers.items():
            page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.locator("#who")).to_have_text("Gil")
        return context.storage_state()


@pytest.fixture
def gm(visit, arcade, admin):
    """At the form for a new tournament of one-point Pong."""
    options = {"storage_state": admin, "timezone_id": "America/Recife", **PHONE}
    return plan_a_night(visit(f"{arcade.url}/tournaments/", **options))


def plan_a_night(page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="New tournament").click()
    page.get_by_label("Name", exact=True).fill("Friday night")
    page.get_by_label("Points to win").select_option("1")
    page.get_by_label("Ball speed").select_option("Fast")
    return page


def press(page, name):
    page.locator("main").get_by_role("button", name=name, exact=True).click()


def go_back(page):
    page.locator("main a[href^='/t/']").filter(visible=True).first.click()
    expect(page.locator("#about")).to_be_visible()


def match_in(page):
    return page.frame_locator("#match-frame")


def play_out(*pages):
    """The frame closes by itself, so the winner is read from the first page alone."""
    for page in pages:
        expect(match_in(page).locator("#banner")).to_have_attribute("data-phase", "running")
        page.keyboard.down("w")
    winner = match_in(pages[0]).locator(".result h1").text_content().removesuffix(" wins")
    for page in pages:
        page.keyboard.up("w")
        expect(page.locator("#match-frame")).to_have_count(0)
        expect(page.locator("#about")).to_be_visible()
    return winner


def audit(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("async () => (await axe.run({ preload: false })).violations")
    assert [(v["id"], v["nodes"][0]["html"]) for v in found] == [], page.url
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, page.url


@pytest.mark.slow  # test_cluster.py runs it on a cluster.
def test_a_tournament_runs_from_its_creation_to_the_podium(visit, gm):
    press(gm, "Create the tournament")
    link = gm.get_by_label("Link to this event").input_value()
    gm.get_by_role("link", name="Manage entrants").click()
    gm.get_by_label("Names").fill("half a na")
    players = {}
    for _ in range(3):
        page = visit(link, **CALM)
        press(page, "Join the tournament")
        players[page.locator("#who").text_content()] = page
    expect(gm.locator("#entrants bdi")).to_have_text(list(players))
    expect(gm.get_by_label("Names")).to_have_value("half a na")
    expect(gm.get_by_label("Names")).to_be_focused()
    go_back(gm)
    projector = visit(f"{link}projector/", **CALM)
    press(projector, "Show the live matches too")
    press(gm, "Start the tournament")

    for stage in ("Semi-finals", "Final"):
        called = gm.locator("#under-way .card", has_text=re.compile(stage)).locator("bdi")
        expect(called).to_have_count(2)
        pair = [players[name] for name in called.all_text_contents()]
        expect(pair[0].get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d"))
        for page in pair:
            press(page, "Ready")
        expect(projector.locator("iframe")).to_be_visible()
        expect(projector.frame_locator("iframe").locator("#arena")).to_be_attached()
        winner = play_out(*pair)

    for page in (gm, projector, players[winner]):
        expect(page.locator(".podium .place-1 bdi")).to_have_text(winner)
    expect(players[winner].locator("#own-place b")).to_have_text("Your place: 1.")
    players[winner].get_by_role("link", name="Your report").click()
    expect(players[winner].locator("#matches tbody tr").last).to_contain_text(f"Final{winner}")
    gm.get_by_role("link", name="Tournament report").click()
    expect(gm.get_by_role("link", name="Match report")).to_have_count(2)
    figures = gm.request.get(f"{link}report.json").json()["figures"]
    assert sum(row["points_total"] for row in figures) == 2


def test_a_match_opens_over_the_page_which_keeps_its_chat_and_leads_back_after_a_reload(visit, gm):
    gm.get_by_label("Points to win").select_option("21")
    press(gm, "Create the tournament")
    link = gm.get_by_label("Link to this event").input_value()
    page = visit(link, **CALM)
    for player in (gm, page):
        press(player, "Join the tournament")
    expect(gm.locator("#results bdi")).to_have_count(2)
    page.locator("#chat-toggle").click()
    page.get_by_label("Your message").fill("half a li")
    press(gm, "Start the tournament")
    asked = []
    page.on("request", lambda request: asked.append(request))
    for player in (page, gm):
        press(player, "Ready")
    expect(match_in(page).locator("#banner")).to_have_attribute("data-phase", "running")
    expect(page).to_have_url(link)
    expect(page.locator("#about")).to_be_hidden()
    expect(page.locator("#chat-panel")).to_be_hidden()
    page.locator("#chat-toggle").click()
    expect(page.get_by_label("Your message")).to_have_value("half a li")
    page.keyboard.press("Escape")
    expect(page.locator("#match-frame")).to_be_focused()
    (loaded,) = (r.url for r in asked if r.is_navigation_request() or "/chat/" in r.url)
    assert loaded.endswith("?framed")
    page.reload()
    match_in(page).get_by_role("button", name="Menu").click()
    match_in(page).get_by_role("button", name="Leave and forfeit").click()
    match_in(page).get_by_role("button", name="Back to the table").click()
    expect(page.locator(".podium .place-1 bdi")).to_have_text("Gil")


@pytest.mark.slow  # The tournament service's tests play a party.
def test_a_party_plays_at_one_keyboard(gm):
    gm.get_by_label("Entry").select_option("Party at one keyboard")
    press(gm, "Create the tournament")
    rows = "Nome;Obs\r\nZé;\r\nBia;" + "too long for an ordinary request " * 3000
    upload = {"name": "festa.csv", "mimeType": "text/csv", "buffer": rows.encode("cp1252")}
    gm.get_by_label("Or a file").set_input_files(upload)
    press(gm, "Preview the names")
    press(gm, "Add them")
    expect(gm.locator("#entrants bdi")).to_have_text(["Zé", "Bia"])
    go_back(gm)
    press(gm, "Start the tournament")
    press(gm, "Start the match")
    expect(gm.locator("#match-frame")).to_be_visible()
    gm.reload()
    gm.get_by_role("link", name="Go to the match").click()
    winner = play_out(gm)
    expect(gm.locator(".podium .place-1 bdi")).to_have_text(winner)


@pytest.mark.node
def test_a_gm_manages_a_tournament_on_a_phone(gm):
    evening = gm.evaluate("new Date(Date.now() + 2e8).toISOString().slice(0, 10)") + "T20:30"
    gm.get_by_label("Start time").fill(evening)
    gm.get_by_label("Format").select_option("Double elimination")
    gm.get_by_label("Entry").select_option("Party at one keyboard")
    audit(gm)
    press(gm, "Create the tournament")
    gm.get_by_label("Names").fill("Ana, Bia, Caio, Duda, Edu, Fê, Gil")
    press(gm, "Preview the names")
    gm.get_by_label("Include Gil").uncheck()
    audit(gm)
    press(gm, "Add them")
    press(gm, "Remove: Fê")
    expect(gm.locator("#entrants li")).to_have_count(5)
    audit(gm)
    go_back(gm)
    expect(gm.locator("#timing time")).to_have_attribute("datetime", re.compile("T23:30"))
    gm.get_by_role("link", name="Edit the tournament").click()
    expect(gm.get_by_label("Start time")).to_have_value(evening)
    go_back(gm)
    press(gm, "Start the tournament")
    expect(gm.locator("#call")).to_be_visible()
    audit(gm)
    gm.locator("#tree-1").evaluate("tree => { tree.scrollLeft = 200 }")
    press(gm, "Pause")
    expect(gm.locator("#resume")).to_be_visible()
    expect(gm.locator("#tree-1")).to_have_js_property("scrollLeft", 200)
    gm.locator("#winners-1-2 a").click()
    gm.get_by_label("Winner").select_option(index=1)
    audit(gm)
    press(gm, "Award the series")
    expect(gm.locator("#log")).to_contain_text("awarded")
    gm.get_by_role("link", name="Tournament report").click()
    expect(gm.locator("#series")).to_be_visible()
    audit(gm)
