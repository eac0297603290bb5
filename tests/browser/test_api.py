import httpx
import pytest
from playwright.sync_api import expect

from fliperama.contracts.sockets import CloseCode
from tests.match_socket import MatchSocket
from tools.harness.arcade import wait_for
from tools.harness.tokens import client_options

pytestmark = pytest.mark.browser
PASSWORD = "neon horizon 88"


@pytest.mark.slow  # It looks for every operation in turn. The API's tests fetch the page.
def test_the_reference_shows_every_operation_and_loads_nothing_from_other_hosts(visit, arcade):
    page = visit(f"{arcade.url}/api/v1/", viewport={"width": 360, "height": 700})
    loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert loaded
    assert all(url.startswith(arcade.url) for url in loaded)
    paths = page.request.get(f"{arcade.url}/api/v1/openapi.json").json()["paths"]
    expect(page.locator(".route")).to_have_count(sum(map(len, paths.values())))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#open_room").get_by_role("link", name="NewRoom").click()
    expect(page.locator("#NewRoom").get_by_text("ai_level")).to_be_in_viewport()


def test_a_player_makes_a_bot_whose_socket_closes_when_its_token_is_revoked(visit, arcade):
    page = visit(f"{arcade.url}/accounts/signup/?next=/accounts/settings/")
    page.get_by_label("Name").fill("Marvin")
    page.get_by_label("E-mail").fill("marvin@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")
    page.get_by_role("link", name="API tokens").click()
    page.get_by_role("link", name="Make this a bot account").click()
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_role("button", name="Make this a bot account").click()
    expect(page.locator("#who")).to_have_text("Marvin [BOT]")
    page.get_by_label("What it is for").fill("Practice")
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_role("button", name="Make a token").click()
    token = page.get_by_label("Your new token").input_value()
    with httpx.Client(**client_options(arcade, token)) as bot:
        room = bot.post("/rooms", json={"game": "pong", "kind": "ai", "ai_level": "easy"}).json()
        path = f"/matches/{room['match_id']}/ticket"
        url = wait_for(lambda: bot.post(path).json().get("url"), "a ticket")
    line = MatchSocket(arcade, room["match_id"], url.partition("ticket=")[2])
    line.hear("snapshot")
    page.get_by_role("button", name="Revoke").click()
    assert line.close_code() == CloseCode.LOGGED_OUT
