"""The host's form shows what is stored, and sends only what was changed."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_rooms import click, open_room

pytestmark = pytest.mark.browser


def choose(page, label, value):
    with page.expect_response("**/options/") as answer:
        page.get_by_label(label, exact=True).select_option(value)
    return answer.value.status


def stored(page, arcade):
    return page.request.get(f"{arcade.url}/api/v1/rooms/{page.url.split('/')[-2]}").json()


@pytest.mark.slow  # The next test covers the same form.
def test_a_refused_choice_goes_back_and_holds_up_no_later_one(visit, arcade):
    host, _ = open_room(visit, arcade)
    click(host, "+ Easy AI")
    expect(host.get_by_role("button", name="Start the match")).to_be_enabled()
    assert choose(host, "Stakes", "1") == 409
    expect(host.locator("#notices")).to_contain_text("no AI")
    expect(host.get_by_label("Stakes")).to_have_value("0")
    assert choose(host, "Room", "1") == 204
    expect(host.get_by_label("Room", exact=True)).to_have_value("1")
    host.route("**/options/", lambda route: route.abort())
    host.get_by_label("Room", exact=True).select_option("0")
    expect(host.get_by_label("Room", exact=True)).to_have_value("1")


def test_a_second_tab_follows_the_first_and_undoes_nothing_when_it_cannot(visit, arcade):
    host, link = open_room(visit, arcade)
    other = host.context.new_page()
    is_cut = []

    def relay(socket):
        socket.connect_to_server().on_message(lambda text: is_cut or socket.send(text))

    other.route_web_socket("**/live?*", relay)
    other.goto(link)
    choose(host, "Room", "1")
    expect(other.get_by_label("Room", exact=True)).to_have_value("1")
    is_cut.append(True)
    choose(host, "Room", "0")
    choose(other, "Points to win", "1")
    room = stored(host, arcade)
    assert (room["is_public"], room["options"]["points"]) == (False, 1)
    expect(host.get_by_label("Points to win")).to_have_value("1")
