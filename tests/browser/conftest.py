import json

import pytest
from playwright.sync_api import expect, sync_playwright
from programs import CHROMIUM

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    # By the module, because Playwright keeps an event loop running, which Django's tests forbid.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM.find(), args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def open_page(url, script="", **options):
        options.setdefault("viewport", {"width": 800, "height": 600})
        contexts.append(browser.new_context(**options))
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
