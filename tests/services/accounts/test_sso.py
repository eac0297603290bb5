"""Single sign-on, against a real provider on loopback."""

import httpx
import pytest
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from fliperama.contracts.accounts import Role
from fliperama.services.accounts import players, roles
from fliperama.services.accounts.groups import cards
from fliperama.services.accounts.groups.accounts import give_account
from fliperama.services.accounts.models import Group, Player, SignOnProvider, User
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import (
    PASSWORD,
    actor_of,
    code_for,
    guest_client,
    log_in,
    logged_in,
    register,
    registered,
    turn_totp_on,
)

pytestmark = pytest.mark.usefixtures("database", "quick_hashes")
SETTINGS = "/accounts/admin/sso/"
ANA = {"name": "Ana", "email": "ana@school.example", "email_verified": True}


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with run_server_in_thread() as server:
            yield f"http://localhost:{server.server_port}"


@pytest.fixture
def admin():
    return client_as(Role.ADMIN, "Admin")


@pytest.fixture
def configure(admin, issuer):
    def save(**choices):
        usual = {"label": "School", "issuer": issuer, "client_id": "arcade"}
        usual["secret"] = "" if "is_only" in choices else "hush-hush"
        return admin.post(SETTINGS, usual | {"is_on": "on", "makes_accounts": "on"} | choices)

    assert save().status_code == 302
    return save


def callback_for(leaving, subject, **claims):
    """Logs in at the provider, and returns the address that it sends the browser back to."""
    url = httpx.URL(leaving.get("Location") or leaving["Refresh"].removeprefix("0; url="))
    with httpx.Client(trust_env=False, verify=False) as provider:
        provider.put(url.join(f"/users/{subject}"), json=claims).raise_for_status()
        return provider.post(url, data={"sub": subject}).headers["location"]


def sign_on(client, subject="ana", **claims):
    return client.get(callback_for(client.get("/accounts/login/sso/"), subject, **ANA | claims))


def signed_on(subject="ana", **claims):
    sign_on(client := Client(), subject, **claims)
    return actor_of(client)


def link(client, subject="ana", **claims):
    leaving = client.post("/accounts/settings/sso/", {"password": PASSWORD, "login_name": "Admin"})
    return client.get(callback_for(leaving, subject, **ANA | claims))


def test_a_newcomer_gets_an_account_and_comes_back_to_it(configure):
    assert "Log in with School" in Client().get("/accounts/login/").text
    first = signed_on()
    assert (first.name, first.is_guest, first.role) == ("Ana", False, Role.PLAYER)
    assert signed_on(email="renamed@school.example").player_id == first.player_id
    assert signed_on("another", email="other@school.example").player_id != first.player_id


def test_a_guest_who_signs_on_stays_the_same_player(configure):
    guest = guest_client()
    before = actor_of(guest)
    sign_on(guest)
    assert (actor_of(guest).player_id, actor_of(guest).is_guest) == (before.player_id, False)


@pytest.mark.parametrize(
    "claims",
    [
        {"email": "ana@elsewhere.example"},
        {"email": "ana@notschool.example"},
        {"email": "ana@school.example.elsewhere.example"},
        {"email_verified": False},
    ],
)
def test_a_mail_domain_admits_only_its_verified_addresses(configure, claims):
    assert configure(domains="head@school.example").status_code == 200
    configure(domains="@School.example; other.example")
    client = Client()
    assert sign_on(client, **claims).status_code == 403
    assert actor_of(client) is None
    assert signed_on(email="Ana@SCHOOL.example")


def test_a_matching_address_links_nothing_until_the_owner_has_logged_in(configure):
    owner = actor_of(registered(email=ANA["email"]))
    client = Client()
    assert sign_on(client).url == "/accounts/login/sso/choice/"
    assert actor_of(client) is None
    assert signed_on() is None
    log_in(client)
    assert signed_on().player_id == owner.player_id


def test_someone_with_a_matching_address_can_have_an_account_of_their_own(configure):
    owner = actor_of(registered(email=ANA["email"]))
    client = Client()
    client.post(sign_on(client).url)
    assert actor_of(client).player_id != owner.player_id
    assert logged_in()


def test_an_owner_links_their_account_and_nobody_else_can_take_that_link(configure):
    owner, other = registered(), registered(name="Other", email="other@example.org")
    assert "Refresh" not in owner.post("/accounts/settings/sso/", {"password": "wrong"})
    link(owner)
    assert link(other).status_code == 409
    assert signed_on().player_id == actor_of(owner).player_id


def test_a_callback_works_only_once_and_only_in_the_browser_that_left(configure):
    client, victim = Client(), Client()
    callback = callback_for(client.get("/accounts/login/sso/"), "ana", **ANA)
    assert victim.get(callback).status_code == 400
    assert actor_of(victim) is None
    assert client.get(callback).status_code == 302
    assert client.get(callback).status_code == 400


def test_a_claim_gives_and_takes_roles_and_groups_but_not_a_role_given_by_hand(configure):
    chess = Group.objects.create(name="Chess")
    configure(claim="realm.roles", gm="Teachers", admin="it", **{str(chess.id): "chess, go"})
    assert signed_on(realm={"roles": ["teachers", "go"]}).role is Role.GM
    assert chess.memberships.count() == 1
    assert signed_on(realm={"roles": "it"}).role is Role.ADMIN
    assert chess.memberships.count() == 0
    ana = signed_on()
    assert ana.role is Role.PLAYER
    signed_on(realm={"roles": "teachers"})
    roles.set_role(User.objects.get(player__id=ana.player_id), Role.ADMIN)
    assert signed_on().role is Role.ADMIN


def test_a_role_from_the_claim_is_not_kept_by_a_password_or_by_unlinking(configure):
    configure(claim="groups", gm="staff")
    owner = registered()
    link(owner, groups=["staff"])
    assert log_in(Client()).status_code == 403
    owner.post("/accounts/settings/sso/", {"password": PASSWORD, "unlink": ""})
    assert actor_of(logged_in()).role is Role.PLAYER


def test_two_step_login_holds_after_a_sign_on(configure):
    owner, client = registered(), Client()
    link(owner)
    secret = turn_totp_on(owner)
    step = sign_on(client).url
    assert actor_of(client) is None
    client.post(step, {"code": code_for(secret, 1)})
    assert actor_of(client).player_id == actor_of(owner).player_id


def member_with_card(gm):
    player = players.create()
    give_account(player, made_by=actor_of(gm).player_id)
    return player, {"code": cards.issue(player)}


def test_a_link_takes_the_place_of_a_card_and_no_card_is_made_for_it(configure, admin):
    player, card = member_with_card(admin)
    member, onlooker = Client(), Client()
    for client in (member, onlooker):
        client.post("/accounts/card/", card)
    leaving = member.post("/accounts/settings/sso/", {"login_name": player.user.username})
    member.get(callback_for(leaving, "ana", **ANA))
    assert (actor_of(member).player_id, actor_of(onlooker)) == (player.id, None)
    assert onlooker.post("/accounts/card/", card).status_code == 400
    assert not cards.eligible(Player.objects.all())


def test_where_it_is_the_only_way_in_a_password_or_a_card_links_an_old_account(configure, admin):
    owner, (player, card) = actor_of(registered()), member_with_card(admin)
    link(admin, "admin", email="it@school.example")
    configure(is_only="on")
    assert Client().post("/accounts/card/", card).status_code == 403
    sign_on(client := Client())
    assert "This links your account to <bdi>ana@" in client.get("/accounts/login/").text
    log_in(client)
    assert signed_on().player_id == owner.player_id
    sign_on(client := Client(), "bia", email="bia@school.example")
    client.post("/accounts/card/", card)
    assert actor_of(client).player_id == signed_on("bia").player_id == player.id


def test_the_test_button_shows_what_would_happen_and_changes_nobody(configure, admin):
    leaving = configure(test="", is_on="", claim="groups", gm="staff")
    page = admin.get(callback_for(leaving, "ana", **ANA, groups=["staff"]))
    assert "It works" in page.text
    assert page.context["claims"].role is Role.GM
    assert Player.objects.count() == 1
    assert Client().get("/accounts/login/sso/").status_code == 404


def test_the_test_button_names_an_address_that_is_no_provider(configure, issuer):
    page = configure(test="", issuer=f"{issuer}/nowhere")
    assert (page.status_code, "/nowhere" in page.text) == (502, True)
    assert "/nowhere" not in Client().get("/accounts/login/sso/").text


def test_the_secret_is_neither_shown_nor_stored_in_the_clear(configure, admin):
    configure(secret="")
    assert "hush-hush" not in admin.get(SETTINGS).text + SignOnProvider.current().encrypted_secret
    assert signed_on()


def test_as_the_only_way_in_it_shuts_passwords_guests_and_signups_out(configure, admin):
    unlinked = registered()
    assert "link your own account" in configure(is_only="on").text
    link(admin, "admin", email="it@school.example")
    assert configure(is_only="on").status_code == 302
    assert "lock everyone out" in configure(is_only="on", domains="shcool.example").text
    assert actor_of(unlinked) is None
    log_in(client := Client())
    register(client, name="New", email="new@example.org")
    client.get("/games/pong/")
    assert actor_of(client) is None
    client.post(sign_on(client).url)
    assert actor_of(client)
    SignOnProvider.objects.update(is_only=False)
    assert logged_in()


def test_a_disabled_account_cannot_sign_on(configure):
    User.objects.filter(player__id=signed_on().player_id).update(is_active=False)
    assert signed_on() is None
