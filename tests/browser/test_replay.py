import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, scores, until

pytestmark = pytest.mark.browser


@pytest.mark.slow  # test_cluster.py runs it on a cluster.
def test_a_stranger_with_the_link_watches_a_replay_with_seek_and_speed(visit, arcade):
    player = visit(arcade.url)
    choose(player, "Two players, one screen", points=2)
    expect(player.get_by_role("heading", name="wins")).to_be_visible()
    final, link = scores(player), f"{player.url}watch-replay/"
    until(player, lambda: player.request.get(link).ok)

    page = visit(link)
    position, pause = page.get_by_label("Position"), page.get_by_role("button", name="Pause")
    expect(page.locator("#clock")).to_contain_text(" / 0:")
    pause.click()
    position.press("End")
    until(page, lambda: scores(page) == final)
    position.press("Home")
    until(page, lambda: scores(page) == [0, 0])
    page.get_by_label("Speed").select_option("4")
    pause.click()
    expect(pause).to_have_attribute("aria-pressed", "false")
    expect(pause).to_have_attribute("aria-pressed", "true")
    assert scores(page) == final

    page.get_by_role("button", name="More").click()
    expect(page.get_by_label("Link to this replay")).to_have_value(link)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download replay").click()
    assert download.value.suggested_filename.endswith(".json")

    page.keyboard.press("Escape")
    position.fill("3")
    page.get_by_role("button", name="More").click()
    expect(page.get_by_label("Link to this replay")).to_have_value(f"{link}#3")
