"""The browser's half of live pages: patches, gaps and reconnection."""

import json
import random

import pytest
from playwright.sync_api import expect

from fliperama.web.live.patches import Markup, patch
from tests.browser.steps import until
from tools.harness.arcade import Visitor

pytestmark = pytest.mark.browser

APPLY = """async (steps) => {
  const { applyPatch } = await import("#arcade/patch.js");
  const part = document.createElement("div");
  return steps.map((patch) => (applyPatch(part, patch), part.innerHTML));
}"""


def test_a_part_that_takes_its_patches_equals_a_fresh_one(visit, arcade):
    dice = random.Random(5)

    def some_html():
        keys = dice.sample(range(7), dice.randrange(8))
        keys = keys if dice.random() < 0.2 else sorted(keys)
        cut = dice.randrange(len(keys) + 1)
        items = "".join(
            f'<li id="i{key}" class="{dice.choice("aab")}">{key}</li>' for key in keys[:cut]
        )
        rows = "".join(f'<tr id="r{key}"><td>{dice.choice("aab")}</td></tr>' for key in keys[cut:])
        return f"<h2>{dice.choice('aaab')}</h2><ol>{items}</ol><table><tbody>{rows}</tbody></table>"

    versions = [Markup(some_html()) for _ in range(300)]
    steps = [versions[0].html, *map(patch, versions, versions[1:])]
    page = visit(f"{arcade.url}/accounts/login/")
    assert page.evaluate(APPLY, steps) == [version.html for version in versions]


def test_a_page_fetches_nothing_for_a_line_and_makes_good_what_it_missed(visit, arcade):
    page, writer, sockets, losses, fetched = visit("about:blank"), Visitor(arcade), [], [], []

    def relay(socket):
        def pass_on(text):
            if "is lost" in text and not losses:
                losses.append(text)
            else:
                socket.send(text)

        socket.connect_to_server().on_message(pass_on)
        sockets.append(socket)

    def say(text, shown=None):
        writer.post("/chat/everyone/send/", text=text)
        if shown:
            expect(page.locator(".chat-words").last).to_have_text(text)

    page.route_web_socket("**/live?*", relay)
    page.goto(f"{arcade.url}/chat/")
    page.on("request", lambda request: "/static/" in request.url or fetched.append(request.url))
    say("The first arrives", shown=True)
    say("The second is lost")
    until(page, lambda: losses)
    say("The third shows the gap", shown=True)
    sockets[0].close()
    say("The fourth comes while away", shown=True)
    assert [text.split()[1] for text in page.locator(".chat-words").all_inner_texts()[-4:]] == [
        "first",
        "second",
        "third",
        "fourth",
    ]
    assert (json.loads(losses[0])[0], fetched) == ("update", [])
