import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose
from tests.browser.test_site import AXE

pytestmark = [pytest.mark.browser, pytest.mark.node]


def test_a_result_leads_to_its_report_history_and_statistics_on_a_phone(visit, arcade):
    page = visit(arcade.url, viewport={"width": 360, "height": 740}, timezone_id="Asia/Tokyo")

    def audit():
        page.evaluate(
            "() => document.querySelectorAll('details').forEach((d) => { d.open = true })"
        )
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("async () => (await axe.run({ preload: false })).violations")
        assert [(v["id"], v["nodes"][0]["html"]) for v in found] == [], page.url
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, page.url

    choose(page, "Easy")
    page.get_by_role("link", name="Match report").click()
    expect(page.get_by_role("table", name="Players")).to_contain_text("Easy AI")
    audit()
    page.emulate_media(media="print")
    expect(page.locator(".chart").first).to_be_visible()
    expect(page.locator("nav:visible, button:visible, #chat-dock:visible")).to_have_count(0)
    page.emulate_media(media="screen")

    page.goto(f"{arcade.url}/history/?since=2001-01-01")
    expect(page).to_have_url(re.compile("since=2001-01-01&zone=Asia%2FTokyo"))
    expect(page.locator(".history li")).to_have_count(1)
    page.get_by_label("To", exact=True).fill("2000-01-01")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_label("To", exact=True)).to_have_accessible_description(
        re.compile("first day")
    )
    audit()
    for path in ("/history/", "/statistics/", "/leaderboards/?game=smasher"):
        page.goto(arcade.url + path)
        audit()
