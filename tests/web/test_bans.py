"""A ban is shown to the admin, explained to the player, and frees their places."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import IsLoggedIn, Role
from fliperama.contracts.lobby import GetRoom
from fliperama.services.accounts import logins, players
from fliperama.services.accounts.models import Login, Player
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import (
    COOKIE,
    actor_of,
    guest_client,
    log_in,
    register,
    registered,
    sockets_closed,
)
from tests.web.tournaments.driver import create, info
from tests.web.visitors import code_of, inbox_of, invite, open_room

EXPLANATION = "You are banned"


@pytest.fixture
def admin(database):
    return client_as(Role.ADMIN, "Dora")


@pytest.fixture(params=["guest", "registered"])
def pest(request, database):
    return guest_client() if request.param == "guest" else client_as(Role.PLAYER, "Pest")


def ban(admin, client):
    """Returns the admin's page of the player."""
    page = f"/accounts/admin/{actor_of(client).player_id}/"
    with sockets_closed(client):
        admin.post(page, {"action": "ban"})
    outbox.relay()
    return page


def test_a_ban_shows_to_the_admin_and_is_explained_to_the_player(admin, pest):
    login_id = actor_of(pest).login_id
    page = ban(admin, pest)
    assert "Banned" in admin.get("/accounts/admin/").text
    assert "Lift the ban" in admin.get(page).text
    assert EXPLANATION in pest.get("/").text
    for refused in (pest.post("/games/pong/rooms/", {"play": "local"}), register(pest)):
        assert (refused.status_code, EXPLANATION in refused.text) == (403, True)
    assert (actor_of(pest), bus.ask(IsLoggedIn(login_id))) == (None, False)


def test_a_ban_frees_the_seat_and_hands_over_the_room(admin, pest):
    room, invitee = open_room(pest), guest_client()
    admin.post(f"{room}join/")
    invite(pest, room, invitee)
    ban(admin, pest)
    after, dora = bus.ask(GetRoom(code_of(room))), actor_of(admin).player_id
    assert (after.seats[0].occupant, after.members, after.host_id) == (None, (dora,), dora)
    assert [detail for _, detail, _ in inbox_of(invitee)] == ["cancelled"]


def test_after_a_ban_is_lifted_a_guest_is_back_and_an_account_logs_in_again(admin, pest):
    before = actor_of(pest)
    admin.post(ban(admin, pest), {"action": "lift_ban"})
    assert EXPLANATION not in pest.get("/").text
    assert actor_of(pest) == (before if before.is_guest else None)


def test_a_banned_account_can_be_logged_out_of_a_shared_computer_and_a_guest_cannot(admin, pest):
    is_guest = actor_of(pest).is_guest
    ban(admin, pest)
    assert ("/accounts/logout/" in pest.get("/").text) != is_guest
    pest.post("/accounts/logout/")
    assert "/accounts/logout/" not in pest.get("/").text


def is_kept_out(browser):
    tries = (browser.post("/games/pong/rooms/", {"play": "local"}), register(browser, "New", ""))
    return all(reply.status_code == 403 and EXPLANATION in reply.text for reply in tries)


def test_a_ban_stays_with_the_browser_until_it_is_lifted(admin, pest):
    page = ban(admin, pest)
    pest.post("/accounts/logout/")
    pest.cookies.pop(COOKIE, None)
    assert is_kept_out(pest)
    assert EXPLANATION in pest.get("/tournaments/").text
    assert EXPLANATION in pest.get(f"{create(admin)}projector/").text
    admin.post(page, {"action": "lift_ban"})
    assert pest.post("/games/pong/rooms/", {"play": "local"}).status_code == 302


def test_others_log_in_at_a_banned_browser_and_leave_it_banned(admin, pest):
    registered()
    ban(admin, pest)
    pest.post("/accounts/logout/")
    log_in(pest)
    assert EXPLANATION not in pest.get("/").text
    assert pest.post("/games/pong/rooms/", {"play": "local"}).status_code == 302
    pest.post("/accounts/settings/logins/", {"login": actor_of(pest).login_id})
    assert is_kept_out(pest)


def test_lifting_one_of_two_bans_does_not_free_the_browser(admin, pest):
    registered()
    ban(admin, pest)
    pest.post("/accounts/logout/")
    log_in(pest)
    second = ban(admin, pest)
    pest.post("/accounts/logout/")
    admin.post(second, {"action": "lift_ban"})
    assert is_kept_out(pest)


def test_a_banned_account_does_not_get_back_the_guest_that_it_was(admin):
    registered()
    browser = guest_client()
    log_in(browser)
    ban(admin, browser)
    browser.post("/accounts/logout/")
    assert actor_of(browser) is None


def test_a_ban_outlasts_the_tidying_of_idle_guests_and_logins(admin, pest):
    banned = actor_of(pest).player_id
    ban(admin, pest)
    long_ago = timezone.now() - timedelta(days=90)
    Player.objects.filter(id=banned).update(seen_at=long_ago)
    Login.objects.filter(player=banned).update(seen_at=long_ago)
    logins.end_idle_logins()
    players.clear_unused_guests()
    assert is_kept_out(pest)


def test_a_damaged_ban_cookie_is_ignored(database):
    browser = Client()
    browser.cookies["fliperama_ban"] = "not.ours:at-all"
    assert EXPLANATION not in browser.get("/").text


def test_a_ban_frees_a_place_in_a_tournament(admin, pest):
    url = create(admin)
    pest.post(f"{url}join/")
    assert len(info(url).entrants) == 1
    ban(admin, pest)
    assert not info(url).entrants
