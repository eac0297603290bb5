"""With guests and sign-ups off, a stranger gets the login page and nothing else."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from fliperama.bus import registry
from fliperama.contracts.access import InspectStranger, IsArcadeClosed
from fliperama.contracts.accounts import Role
from fliperama.contracts.sockets import CloseCode
from fliperama.services.accounts.models import AccessPolicy
from fliperama.web.live import viewers
from fliperama.web.tournaments.shared_parts import TournamentList
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import PASSWORD, guest_client, registered
from tests.web.api.programs import Program, program
from tests.web.live.conftest import pages  # noqa: F401
from tests.web.test_growth import API, example_of, routes_in

OPEN = re.compile(
    "language/|brand/|manifest|terms/|accounts/"
    "(card|confirm|deleted|device|inactive|invitation|login|logout|reset|screen|setup)/"
)


@pytest.fixture
def admin(database):
    return client_as(Role.ADMIN, "Dora")


def close(admin):
    assert admin.post("/accounts/admin/").status_code == 302


def test_every_page_sends_a_stranger_to_log_in(admin):
    close(admin)
    stranger = Client()
    routes = [route for route in routes_in(get_resolver()) if not OPEN.match(route)]
    paths = {example_of(route) for route in routes} | {"/api/v1/docs", "/no/such/page/"}
    assert {"/", "/accounts/signup/", "/accounts/pictures/1.webp", "/songs/audio/1/"} < paths
    for path in paths:
        for reply in (stranger.get(path), stranger.post(path)):
            assert reply.get("Location", "").startswith("/accounts/login/?next="), path


def test_the_pages_that_stay_open_show_no_name_chat_or_menu(admin):
    close(admin)
    for route in filter(OPEN.match, routes_in(get_resolver())):
        page = Client().get(example_of(route), follow=True).text
        assert not re.search('Dora|chat-dock|href="/(rooms|accounts/signup)/', page), route
    assert Client().get("/accounts/reset").url == "/accounts/reset/"


def test_every_route_of_the_api_needs_a_token(admin):
    close(admin)
    for route in routes_in(get_resolver(API)):
        if (path := example_of(route).removeprefix("/api/v1")) != "/":
            assert Program().refusal("GET", path) == (401, "arcade_closed"), path
    assert program("Ana")("GET", "/games")


def test_after_logging_in_a_player_is_where_they_were_going(admin):
    registered()
    close(admin)
    browser = Client()
    login_page = browser.get("/tournaments/?show=past").url
    assert "/accounts/card/?next=/tournaments/%3Fshow%3Dpast" in browser.get(login_page).text
    assert (
        browser.post(login_page, {"login": "João Grilo", "password": PASSWORD}).url
        == "/tournaments/?show=past"
    )
    for path in ("/tournaments/", "/api/v1/docs"):
        assert browser.get(path).status_code == 200
    assert browser.get("/accounts/pictures/gone.webp").status_code == 404


def test_htmx_takes_the_whole_page_of_a_former_guest_to_log_in(admin):
    guest = guest_client()
    close(admin)
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/rooms/"}
    reply = guest.get("/chat/", headers=headers)
    assert (reply.status_code, reply["HX-Redirect"]) == (401, "/accounts/login/?next=%2Frooms%2F")


@pytest.mark.parametrize("left_on", ["admits_guests", "admits_signups"])
def test_with_one_way_in_left_the_arcade_is_open(admin, left_on):
    admin.post("/accounts/admin/", {left_on: "on"})
    assert Client().get("/tournaments/").status_code == 200


def test_a_stranger_s_socket_ends_when_the_arcade_closes(admin, pages):  # noqa: F811
    stranger, member = pages.open(None, TournamentList()), pages.open(admin)
    assert stranger.html
    close(admin)
    late = pages.open(None, TournamentList())
    assert stranger.close_code == late.close_code == CloseCode.LOGGED_OUT
    assert (late.heard, member.close_code) == ([], None)


def test_a_stranger_s_socket_ends_even_if_the_update_is_lost(pages):  # noqa: F811
    stranger = pages.open(None)
    for admits_guests, close_code in ((True, None), (False, CloseCode.LOGGED_OUT)):
        AccessPolicy.objects.all().delete()
        AccessPolicy.objects.create(admits_guests=admits_guests, admits_signups=False)
        viewers.close_sockets_of_shut_out_strangers()
        pages.settle()
        assert stranger.close_code == close_code


def test_without_accounts_a_stranger_is_told_to_retry(pages, monkeypatch):  # noqa: F811
    for kind in (InspectStranger, IsArcadeClosed):
        monkeypatch.delitem(registry.handlers, kind)
    for path in ("/tournaments/", "/api/v1/tournaments", "/accounts/pictures/any.webp"):
        assert Client().get(path).status_code == 503
    assert pages.open(None).close_code == CloseCode.RETRY


def test_a_player_s_page_does_not_ask_whether_the_arcade_is_closed(admin, monkeypatch):
    close(admin)
    for kind in (InspectStranger, IsArcadeClosed):
        monkeypatch.delitem(registry.handlers, kind)
    assert admin.get("/tournaments/").status_code == 200
