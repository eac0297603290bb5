from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection
from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import AdmitGuest, FindPlayer, Identify
from fliperama.contracts.messages import Refusal
from fliperama.services.accounts import limits, players
from fliperama.services.accounts.models import Player, User
from tests.services.accounts.steps import PASSWORD, actor_of, log_in, register, registered

pytestmark = pytest.mark.usefixtures("database")


def test_looking_stores_nothing_and_playing_makes_a_guest(client):
    assert (actor_of(client), Player.objects.count()) == (None, 0)
    client.post("/games/pong/rooms/", {"play": "local"})
    assert actor_of(client).is_guest
    assert client.cookies["fliperama_login"]["httponly"]


def test_a_guest_who_registers_stays_the_same_player_under_a_new_cookie(client):
    client.post("/games/pong/rooms/", {"play": "local"})
    guest, old_cookie = actor_of(client), client.cookies["fliperama_login"].value
    register(client)
    player = actor_of(client)
    assert (player.player_id, player.name, player.is_guest) == (
        guest.player_id,
        "João Grilo",
        False,
    )
    assert bus.ask(Identify(old_cookie)) is None


@pytest.mark.parametrize("login", ["João Grilo", "JOÃO GRILO", "Joao@Example.org"])
def test_a_player_logs_out_and_in_again_by_name_or_email(client, login):
    register(client)
    player_id = actor_of(client).player_id
    client.post("/accounts/logout/")
    assert actor_of(client) is None
    client.post("/games/pong/rooms/", {"play": "local"})
    log_in(client, login)
    assert actor_of(client).player_id == player_id
    assert User.objects.get().password.startswith("argon2")


@pytest.mark.parametrize(
    ("field", "changes"),
    [
        ("username", {"name": "JOÃO  grilo"}),
        ("username", {"name": "Joa\u0303o Grilo"}),
        ("username", {"name": "Turbo#1234"}),
        ("username", {"name": "<b>x</b>"}),
        ("username", {"name": "a\u202eb"}),
        ("username", {"name": "João\ufe0f Grilo"}),
        ("username", {"name": "\uff2aoão Grilo"}),
        ("username", {"name": "\u3164"}),
        ("username", {"name": "deleted PLAYER"}),
        ("username", {"name": "..."}),
        ("username", {"name": "x" * 25}),
        ("email", {"email": "JOAO@example.org"}),
        ("password1", {"password": "password"}),
    ],
)
def test_a_bad_registration_says_which_field_is_wrong(client, field, changes):
    register(Client())
    response = register(client, **{"name": "Chicó", "email": "chico@example.org", **changes})
    assert list(response.context["form"].errors) == [field]
    assert User.objects.count() == 1


@pytest.mark.parametrize("name", ["山田・太郎", "Ελένη", "نیک\u200cپی", "प्रिया", "O'Neil"])
def test_a_name_may_be_in_any_script(name):
    player = actor_of(registered(name=name))
    assert (player.name, bus.ask(FindPlayer(name.upper()))) == (name, player.player_id)


def test_guests_never_share_a_name(guest, monkeypatch):
    monkeypatch.setattr(players, "made_up_name", lambda digits=4: f"Neon#{'1' * digits}")
    assert [guest().name for _ in range(3)] == ["Neon#1111", "Neon#11111", "Neon#111111"]


def at_once(act, people, threads):
    def on_a_thread(number):
        try:
            return act(number).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(threads) as pool:
        return sorted(pool.map(on_a_thread, range(people)))


@pytest.mark.parametrize("people", [40, pytest.param(200, marks=pytest.mark.slow)])
def test_a_crowd_behind_one_address_registers_and_logs_in(quick_hashes, people):
    def arrive(number):
        register(Client(), f"p{number}", f"p{number}@example.org")
        return Client().post("/accounts/login/", {"login": f"p{number}", "password": PASSWORD})

    assert at_once(arrive, people, threads=8) == [302] * people


@pytest.mark.postgresql
def test_of_two_people_racing_for_a_name_one_gets_it():
    def arrive(number):
        return register(Client(), "Chicó", f"p{number}@example.org")

    assert at_once(arrive, 2, threads=2) == [200, 302]


def test_wrong_passwords_stop_only_the_browser_that_typed_them(quick_hashes):
    registered()
    guesser = Client()
    for _ in range(60):
        log_in(guesser, password="a guess")
    assert "Too many wrong tries" in log_in(guesser).text
    assert log_in(Client()).status_code == 302


def test_a_guesser_with_many_browsers_is_stopped_and_the_owner_is_not(quick_hashes):
    owner = registered()
    owner.post("/accounts/logout/")
    registered(name="Chicó", email="chico@example.org")
    for _ in range(25):
        log_in(Client(), "JOÃO GRILO", "a guess")
        log_in(Client(), "joao@example.org", "a guess")
    assert "Too many wrong tries" in log_in(Client()).text
    assert log_in(owner).status_code == 302
    assert log_in(Client(), "Chicó").status_code == 302
    assert log_in(Client(REMOTE_ADDR="192.0.2.9")).status_code == 302


def test_guesses_at_many_names_stop_an_address_but_not_its_known_browsers(
    quick_hashes, monkeypatch
):
    monkeypatch.setattr(limits, "GUESSES_PER_ADDRESS", replace(limits.GUESSES_PER_ADDRESS, times=3))
    owner = registered()
    owner.post("/accounts/logout/")
    tries = [log_in(Client(), f"Name {number}", "a guess").text for number in range(4)]
    assert ["Too many wrong tries" in page for page in tries] == [False, False, False, True]
    assert log_in(owner).status_code == 302
    assert log_in(Client(REMOTE_ADDR="192.0.2.9")).status_code == 302


def test_one_address_cannot_make_guests_without_end(monkeypatch):
    monkeypatch.setattr(limits, "GUESTS_PER_ADDRESS", replace(limits.GUESTS_PER_ADDRESS, times=1))
    bus.ask(AdmitGuest("192.0.2.1"))
    bus.ask(AdmitGuest("192.0.2.2"))
    with pytest.raises(Refusal, match="too_fast"):
        bus.ask(AdmitGuest("192.0.2.1"))
