"""axe-core and the zoom levels of WCAG 2.2, on every page and dialog."""

import re
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.browser.walk import (
    ADMIN_PAGES,
    PAGES_BEHIND_FORMS,
    PAGES_IN_OTHER_TESTS,
    STRANGER_PAGES,
    main_pages,
    walk,
)
from tests.browser.world import World
from tests.web.test_growth import WITH_ROWS, WITHOUT_ROWS, example_of, route_of

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
DESK = {"width": 1280, "height": 800}
# What is left of a desk's screen at 200%, and of its width at 400%.
ZOOMED = ({"width": 640, "height": 400}, {"width": 320, "height": 640})
# Files, data for scripts, parts of other pages, and redirects.
NOT_PAGES = re.compile(
    r"\.(csv|json)$|^api/v1/$|^internal/|^language/|/avatar/|/pictures/|/audio/|/cards/"
    r"|/(demo|rating|replay|ticket|rematch|preview|catalogue|board)/$"
    r"|^admin/$|^brand/|^manifest|^accounts/login/sso/$"
)


@pytest.fixture
def running_arcade(new_arcade):
    with new_arcade() as arcade:
        yield arcade


@pytest.fixture
def page(visit, arcade):
    scripts = (AXE, Path(__file__).with_name("audit.js"))
    script = ";\n".join(path.read_text(encoding="utf-8") for path in scripts)
    return visit(arcade.url, script, viewport=DESK, reduced_motion="reduce")


def faults_of(page):
    """axe-core looks at the narrowest screen, where controls crowd and tables scroll."""
    found = page.evaluate("() => [...audit.overflow(), ...audit.foreignTimes()]")
    if page.locator(".big-screen").count():  # Only here does a wide window show more.
        found += page.evaluate("() => audit.violations()")
    for size in ZOOMED:
        page.set_viewport_size(size)
        page.evaluate(
            "() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))"
        )
        if size is ZOOMED[-1]:
            found += page.evaluate("() => audit.violations()")
        found += page.evaluate("() => [...audit.overflow(), ...audit.covered()]")
    page.set_viewport_size(DESK)
    return found


@pytest.mark.browser
@pytest.mark.node
@pytest.mark.parametrize("scenes", [main_pages, pytest.param(walk, marks=pytest.mark.slow)])
def test_no_page_or_dialog_has_a_fault(page, arcade, scenes):
    page.goto(re.search(r"http\S+/setup/\S+", arcade.output)[0])
    found = {"the first admin's form": faults_of(page)}
    found |= {scene: faults_of(page) for scene in scenes(page, arcade, World(arcade))}
    report = "\n".join(f"{scene}: {fault}" for scene, faults in found.items() for fault in faults)
    assert not report, report


@pytest.mark.browser
@pytest.mark.node
def test_the_audit_finds_faults_that_are_put_into_a_page(page, arcade):
    page.goto(f"{arcade.url}/accounts/login/")
    page.evaluate("""() => {
      const main = document.querySelector("main");
      main.insertAdjacentHTML("beforeend", "<input id=bare><time>noon UTC</time>");
      main.querySelector("label").style.color = "#222";
      main.style.minWidth = "500px";
      document.querySelector(".chat-bar").style.cssText = "height: 100%; pointer-events: auto";
    }""")
    kinds = {fault.partition(":")[0] for fault in faults_of(page)}
    assert kinds >= {"label", "color-contrast", "scrolls sideways", "behind the chat", "not local"}


@pytest.mark.browser
@pytest.mark.node
def test_a_tall_field_is_brought_clear_of_the_chat_for_the_keyboard_but_not_a_click(page, arcade):
    page.goto(f"{arcade.url}/accounts/login/")
    page.evaluate("""() => {
      const field = document.body.appendChild(document.createElement("textarea"));
      field.style.cssText = "position: absolute; top: calc(100vh - 130px); height: 300px";
      field.id = "tall";
      document.body.style.minHeight = "200vh";
    }""")
    field = page.locator("#tall")
    before = field.bounding_box()
    page.mouse.click(before["x"] + 20, before["y"] + 20)
    expect(field).to_be_focused()
    assert field.bounding_box() == before

    page.locator("[name=password]").evaluate("other => other.focus({ preventScroll: true })")
    field.focus()
    after = field.bounding_box()
    assert after["y"] + after["height"] <= page.locator(".chat-bar").bounding_box()["y"]


def test_the_walk_passes_every_page():
    """`test_growth` holds its two tables to the URL configuration."""
    names = dict.fromkeys(("open", "double", "round_robin", "swiss", "finished"), "/t/A/")
    names |= {"room": "/r/A/", "other_room": "/r/A/", "series": "/t/A/series/a/", "entrant": 1}
    names |= {"ana": uuid4(), "match": f"/m/{uuid4()}/", "song": "/songs/1/"}
    names |= {"job": f"/songs/uploads/{uuid4()}/", "score_attack": names["match"]}
    names |= {"group": f"/groups/{uuid4()}/", "club": uuid4(), "member": uuid4()}
    names |= {"invitation": "/accounts/invitation/a/", "season": "/seasons/1/"}
    names |= dict.fromkeys(("night", "arena", "played"), "/n/A/") | {"item": "/n/A/items/1/"}
    walked = f"{ADMIN_PAGES} {STRANGER_PAGES} {PAGES_BEHIND_FORMS}".format(**names).split()
    walked += PAGES_IN_OTHER_TESTS.split()
    walked.remove("/nowhere/")
    readable = re.sub(r"{\w+}", "1", re.sub(r"{(job|group)}", str(uuid4()), WITH_ROWS)).split()
    readable += [example_of(route[1:]) for route in WITHOUT_ROWS.split()]
    routes = {route_of(path) for path in readable if not path.startswith("/api/v1/")}
    pages = {route for route in routes if not NOT_PAGES.search(route)}
    assert pages - {route_of(path) for path in walked if not path.startswith("/api/")} == set()
