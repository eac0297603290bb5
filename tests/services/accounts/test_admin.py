import pytest
from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import AdmitGuest, IsLoggedIn, ListAdmins, OfferSetup, Role
from fliperama.contracts.messages import Refusal
from fliperama.services.accounts.models import AccessPolicy, User
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import (
    PASSWORD,
    actor_of,
    follow_reset,
    guest_client,
    log_in,
    logged_in,
    register,
    registered,
    sockets_closed,
)
from tests.web.visitors import shown_by

pytestmark = pytest.mark.usefixtures("database", "quick_hashes")
FIRST = {"name": "Dora", "email": "dora@example.org", "new_password": PASSWORD}


@pytest.fixture
def admin(database):
    return client_as(Role.ADMIN, "Dora")


def page_of(client):
    return f"/accounts/admin/{actor_of(client).player_id}/"


def test_the_setup_link_makes_one_admin_and_asks_the_two_questions():
    stale, link, host = bus.ask(OfferSetup()), bus.ask(OfferSetup()), guest_client()
    player_id = actor_of(host).player_id
    assert host.post(stale, FIRST).status_code == 404
    assert host.post(link, FIRST | {"admits_signups": "on"}).url == "/accounts/admin/status/"
    assert (actor_of(host).role, bus.ask(ListAdmins())) == (Role.ADMIN, [player_id])
    assert (AccessPolicy.current().admits_guests, AccessPolicy.current().admits_signups) == (
        False,
        True,
    )
    assert Client().get(link).status_code == 404
    assert bus.ask(OfferSetup()) is None
    assert logged_in(login="dora@example.org")


def test_the_setup_link_promotes_a_host_who_is_logged_in():
    host = registered()
    host.post(bus.ask(OfferSetup()))
    assert actor_of(host).role is Role.ADMIN


def test_a_new_role_holds_at_once(admin):
    player = registered()
    with sockets_closed(player):
        admin.post(page_of(player), {"action": "role", "role": Role.SPECTATOR.value})
    assert actor_of(player).role is Role.SPECTATOR


def test_a_ban_ends_logins_and_refuses_new_ones_until_it_is_lifted(admin):
    player = registered()
    page = page_of(player)
    with sockets_closed(player):
        admin.post(page, {"action": "ban"})
    assert log_in(player).url == "/accounts/inactive/"
    assert actor_of(player) is None
    admin.post(page, {"action": "lift_ban"})
    assert actor_of(logged_in())


def test_the_last_admin_cannot_step_down_be_banned_or_leave():
    admin = registered()
    User.objects.update(role=Role.ADMIN)
    banned = client_as(Role.ADMIN, "Banned")
    admin.post(page_of(banned), {"action": "ban"})
    step_down = {"action": "role", "role": Role.GM.value}
    for path, form in [
        (page_of(admin), step_down),
        (page_of(admin), {"action": "ban"}),
        ("/accounts/settings/delete/", {"password": PASSWORD}),
    ]:
        assert "the only admin" in admin.post(path, form).text
    client_as(Role.ADMIN, "Heir")
    admin.post(page_of(admin), step_down)
    assert actor_of(admin).role is Role.GM


def test_with_guests_off_a_guest_is_shut_out_and_may_register_as_themselves(admin):
    guest = guest_client()
    before = actor_of(guest)
    with sockets_closed(guest):
        admin.post("/accounts/admin/", {"admits_signups": "on"})
    assert (actor_of(guest), bus.ask(IsLoggedIn(before.login_id))) == (None, False)
    with pytest.raises(Refusal, match="login_needed"):
        bus.ask(AdmitGuest("192.0.2.1"))
    register(guest)
    assert actor_of(guest).player_id == before.player_id


def test_with_signups_off_nobody_registers(admin):
    admin.post("/accounts/admin/", {"admits_guests": "on"})
    assert "not taking new accounts" in register(Client()).text
    assert User.objects.count() == 1


def test_an_admin_makes_a_reset_link(admin):
    link = admin.post(page_of(registered()), {"action": "reset"}).context["reset_link"]
    assert follow_reset(link, "striped sun 1984")
    assert logged_in(password="striped sun 1984")


@pytest.mark.parametrize("query", ["JOÃO", "joao@", "grilo\0"])
def test_an_admin_finds_a_player_by_name_or_email(admin, query):
    registered()
    page = admin.get("/accounts/admin/", {"q": query, "page": "x"}).context["page"]
    assert [player.name for player in page] == ["João Grilo"]


def test_a_stale_admin_page_changes_only_the_switch_that_was_touched(admin):
    stale = shown_by(admin, "/accounts/admin/")
    admin.post("/accounts/admin/", stale | {"admits_signups": "on"})
    admin.post("/accounts/admin/", stale | {"admits_guests": "on"})
    assert (AccessPolicy.current().admits_guests, AccessPolicy.current().admits_signups) == (
        False,
        False,
    )
