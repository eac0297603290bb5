from statistics import median

import pytest

from tools.harness import match_pages, page_loads

pytestmark = [pytest.mark.browser, pytest.mark.slow, pytest.mark.alone]


@pytest.fixture(autouse=True)
def close_pages(browser):
    yield
    for context in browser.contexts:
        context.close()


@pytest.mark.parametrize("game", ["pong", "smasher"])
def test_a_first_load_is_under_300_kb_and_a_key_shows_on_the_next_frame(browser, arcade, game):
    page = match_pages.new_page(browser)
    meter, encodings = page_loads.Meter(page), set()
    page.on("response", lambda response: encodings.add(response.headers.get("content-encoding")))
    page_loads.walk_in(page, arcade, game)
    first = meter.take()
    assert 50_000 < first < 300_000
    assert encodings == {"gzip", None}

    # The median, because a game alone stands still on a frame when its server is late.
    assert median(match_pages.frames_to_show_keys(page, game, presses=5)) == 1

    meter.take()
    page_loads.walk_in(page, arcade, game)
    assert meter.take() < first / 2
