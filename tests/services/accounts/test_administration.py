"""Admins add, rename and delete accounts, on their page and through the API, and it is logged."""

import pytest

from fliperama import bus
from fliperama.contracts.accounts import NAMES_TOPIC, ChooseName, Role
from fliperama.services.accounts import totp
from fliperama.services.accounts.models import ModerationEntry, Player, User
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import PASSWORD, actor_of, follow_reset, logged_in
from tests.web.api.programs import program


@pytest.fixture
def admin(database):
    return client_as(Role.ADMIN, "Dora")


def logged():
    return list(ModerationEntry.objects.order_by("id").values_list("action", "detail"))


def test_an_admin_adds_renames_and_deletes_an_account(admin, deleted):
    added = admin.post("/accounts/admin/add/", {"name": "Ana", "role": Role.GM.value})
    assert follow_reset(added.context["reset_link"], PASSWORD)
    ana = actor_of(logged_in(login="Ana"))
    page, told = f"/accounts/admin/{ana.player_id}/", []
    stop = bus.subscribe(NAMES_TOPIC, told.append)
    admin.post(page, {"action": "rename", "name": "Ana Lima"})
    stop()
    browser = logged_in(login="ana lima")
    assert (ana.role, actor_of(browser).name, len(told)) == (Role.GM, "Ana Lima", 1)
    assert logged() == [("account_added", ""), ("account_renamed", "Ana Lima")]
    admin.post(page, {"action": "delete"})
    assert (actor_of(browser), deleted()) == (None, [ana.player_id])
    assert logged()[-1] == ("account_deleted", "")


@pytest.mark.parametrize(("name", "problem"), [("DORA", "has that name"), ("<b>", "Use letters")])
def test_a_name_that_cannot_be_used_stays_in_the_form(admin, name, problem):
    page = f"/accounts/admin/{actor_of(client_as(Role.PLAYER, 'Ana')).player_id}/"
    for path in ("/accounts/admin/add/", page):
        reply = admin.post(path, {"action": "rename", "name": name, "role": Role.PLAYER.value})
        assert (problem in reply.text, reply.context["form"]["name"].value()) == (True, name)
    assert logged() == []


def test_a_search_finds_a_display_name_and_shows_both_names(admin):
    bus.ask(ChooseName(actor_of(client_as(Role.PLAYER, "duda07")), "Maria Eduarda Conceição"))
    page = admin.get("/accounts/admin/", {"q": "eduarda CONCEIÇÃO"})
    assert [player.unique_name for player in page.context["page"]] == ["duda07"]
    assert "duda07" in page.text
    assert "Maria Eduarda Conceição" in page.text


def test_the_api_does_what_the_page_does(database):
    dora = program("Dora", Role.ADMIN)
    added = dora("POST", "/accounts", {"name": "Ana"})
    assert follow_reset(added["reset_link"], PASSWORD)
    ana, user = f"/accounts/{added['account']['id']}", User.objects.named("Ana")
    totp.turn_on(user, totp.decrypt(totp.new_encrypted_secret()))
    Player.objects.filter(user=user).update(avatar="0" * 64)
    assert dora("PUT", f"{ana}/name", {"name": "Bia"})["name"] == "Bia"
    assert dora("PUT", f"{ana}/role", {"role": "gm"})["role"] == "gm"
    assert follow_reset(dora("POST", f"{ana}/reset-link")["reset_link"], PASSWORD)
    dora("DELETE", f"{ana}/two-step")
    dora("DELETE", f"{ana}/picture")
    assert (totp.is_on(user), Player.objects.get(user=user).avatar) == (False, "")
    assert dora("GET", "/accounts?q=bia")["items"] == [dora("GET", ana)]
    dora("PATCH", "/access", {"admits_guests": False})
    rules = {"admits_guests": False, "admits_signups": True, "trusts_network": False}
    assert dora("GET", "/access") == rules
    dora("DELETE", ana)
    assert dora.refusal("GET", ana) == (404, "no_such_player")
    assert [action for action, _ in logged()] == [
        "account_added", "account_renamed", "role_set", "reset_link_made", "totp_turned_off",
        "picture_removed", "access_set", "account_deleted",
    ]  # fmt: skip


def test_the_api_refuses_what_cannot_be_done(guest):
    dora = program("Dora", Role.ADMIN)
    own, visitor = f"/accounts/{dora.id}", f"/accounts/{guest().player_id}"
    assert dora.refusal("POST", "/accounts", {"name": "dora"}) == (409, "name_taken")
    for name in ("", "a" * 25, "Ana [BOT]"):
        assert dora.refusal("POST", "/accounts", {"name": name}) == (400, "bad_login_name")
    assert dora.refusal("DELETE", own) == (400, "yourself")
    assert dora.refusal("PUT", f"{own}/role", {"role": "gm"}) == (409, "only_admin")
    assert dora.refusal("POST", f"{visitor}/reset-link") == (409, "no_account")
    assert logged() == []


def test_a_gm_may_do_none_of_it(database):
    gil, ana = program("Gil", Role.GM), f"/accounts/{program('Ana').id}"
    for request in (
        ("GET", "/accounts"),
        ("POST", "/accounts", {"name": "Bia"}),
        ("GET", ana),
        ("DELETE", ana),
        ("PUT", f"{ana}/name", {"name": "Bia"}),
        ("PUT", f"{ana}/role", {"role": "admin"}),
        ("POST", f"{ana}/reset-link"),
        ("DELETE", f"{ana}/two-step"),
        ("DELETE", f"{ana}/picture"),
        ("GET", "/access"),
        ("PATCH", "/access", {"trusts_network": True}),
    ):
        assert gil.refusal(*request) == (403, "not_allowed")
    assert client_as(Role.GM, "Hal").get("/accounts/admin/add/").status_code == 403
