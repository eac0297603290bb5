import json
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from programs import CHROMIUM, HEADLESS_SHELL

HOST_NAME = "arcade.test"
"""A name for this machine that browsers do not take for a secure context."""
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FLAGS += ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules=MAP {HOST_NAME} 127.0.0.1"]
LIGHT = Path(__file__).with_name("light.js").read_text(encoding="utf-8")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    # Not for the session: Playwright keeps an event loop running, which Django's tests forbid.
    with sync_playwright() as playwright:
        program = HEADLESS_SHELL.find() or CHROMIUM.find()
        with playwright.chromium.launch(executable_path=program, args=FLAGS) as browser:
            yield browser


@pytest.fixture(scope="module")
def blank_page(browser):
    with browser.new_page() as page:
        yield page


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. A script error or a breach of the CSP fails the test.

    Drawing would take most of a test's CPU time. So a page has reduced motion and `light.js`,
    unless it is opened with `draws=True`.
    """
    contexts, faults = [], []

    def open_page(url, script="", draws=False, **options):
        options.setdefault("viewport", {"width": 800, "height": 600})
        options.setdefault("reduced_motion", "no-preference" if draws else "reduce")
        contexts.append(browser.new_context(**options))
        if not draws:
            contexts[-1].add_init_script(LIGHT)
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        page.sent = []

        def overhear(socket):
            if "/play/" in socket.url:
                socket.on("framesent", lambda frame: page.sent.append(json.loads(frame)))

        page.on("websocket", overhear)
        page.add_init_script(script)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
